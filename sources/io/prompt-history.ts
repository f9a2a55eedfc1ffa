import { hashOf } from '../../pipeline/hash.js';
import type { Item, Update } from '../../pipeline/model.js';
import type { Batch, Found, Part } from '../../pipeline/ports.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import type { Fields } from './fields.js';
import { type FileState, measured } from './files.js';
import { readRecords } from './json-lines.js';

/** The JSON Lines file in which an agent keeps what was typed in all its sessions. It outlives their logs. */
export interface PromptHistory {
  readonly root: string;
  readonly file: FileState;
  /** The native ids of sessions whose logs are there. The merge would turn their lines down, so they are not read. */
  readonly logged: ReadonlySet<string>;
  /** The native id of a line's session, or null to leave the line out. */
  sessionOf(record: Fields): string | null;
  read(nativeId: string, records: readonly Fields[], report: ReadReport): Iterable<Batch>;
}

/** A unit with a part for each session, so that a new line costs only its own session. None if there is no such file. */
export function historyUnit({ root, file, logged, sessionOf, read }: PromptHistory): Found[] {
  if (!file.exists) return [];
  async function* parts(report: ReadReport): AsyncIterable<Part> {
    const sessions = new Map<string, Fields[]>();
    const take = (record: Fields): void => {
      const id = sessionOf(record);
      if (id === null || logged.has(id)) report.ignored++;
      else if (!sessions.get(id)?.push(record)) sessions.set(id, [record]);
    };
    for (const _ of readRecords(file, report, take));
    for (const [name, records] of sessions)
      yield { name, state: hashOf(JSON.stringify(records)), read: (report) => read(name, records, report) };
  }
  return [{ root, path: file.path, ...measured([file], hashOf([...logged].join())), read: () => [], parts }];
}

/** A line as a step. The file can be rewritten, so the step is named by its time and its text as written, not its place. */
export function standInUpdate(time: number | null, written: string, items: readonly Item[]): Update {
  return { step: `history:${hashOf(written)}@${time}`, items, time, ordinal: 0, standIn: true };
}
