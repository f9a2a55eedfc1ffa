import type { Found } from '../../../pipeline/ports.js';
import { ReadReport } from '../../../pipeline/read-report.js';
import { type Fields, idOf } from '../../io/fields.js';
import type { FileState } from '../../io/files.js';

/** `state/taskHistory.json`. It can have megabytes, so it is read at most once, and only when it or a task has changed. */
export class TaskIndex {
  readonly #file: FileState;
  readonly #report = new ReadReport();
  #rows: Promise<Map<string | null, Fields>> | undefined;

  constructor(file: FileState) {
    this.#file = file;
  }

  async row(id: string): Promise<Fields> {
    return (await this.#load()).get(id) ?? {};
  }

  get damaged(): boolean {
    return this.#report.problems.length > 0;
  }

  /** A unit without sessions, through which damage to the index is reported once, and cleared when it is gone. */
  units(root: string): Found[] {
    const { exists, path, size, state } = this.#file;
    const load = (): Promise<unknown> => this.#load();
    const found = this.#report;
    // biome-ignore lint/correctness/useYield: it holds no session
    async function* read(report: ReadReport): AsyncIterable<never> {
      await load();
      report.adopt(found);
    }
    return exists ? [{ root, path, size, state, read }] : [];
  }

  #load(): Promise<Map<string | null, Fields>> {
    this.#rows ??= import('../../io/json-list.js').then(
      ({ readJsonList }) =>
        new Map(Array.from(readJsonList(this.#file, null, this.#report), (row) => [idOf(row.id), row])),
    );
    return this.#rows;
  }
}
