import type { Found } from '../../../pipeline/ports.js';
import { ReadReport } from '../../../pipeline/read-report.js';
import { type Fields, idOf } from '../../io/fields.js';
import type { FileState } from '../../io/files.js';
import { readJsonList } from '../../io/json-list.js';

/** `state/taskHistory.json`. It can have megabytes, so it is read at most once, and only when it or a task has changed. */
export class TaskIndex {
  readonly #file: FileState;
  readonly #report = new ReadReport();
  #rows: Map<string | null, Fields> | undefined;

  constructor(file: FileState) {
    this.#file = file;
  }

  row(id: string): Fields {
    return this.#load().get(id) ?? {};
  }

  get damaged(): boolean {
    return this.#report.problems.length > 0 || (this.#file.exists && this.#file.size === 0);
  }

  /** A unit without sessions, through which damage to the index is reported once, and cleared when it is gone. */
  units(root: string): Found[] {
    const { exists, path, size, state } = this.#file;
    const read = (report: ReadReport): [] => {
      this.#load();
      report.adopt(this.#report);
      return [];
    };
    return exists ? [{ root, path, size, state, read }] : [];
  }

  #load(): Map<string | null, Fields> {
    this.#rows ??= new Map(Array.from(readJsonList(this.#file, null, this.#report), (row) => [idOf(row.id), row]));
    return this.#rows;
  }
}
