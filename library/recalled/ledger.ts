import { appendFileSync, existsSync, readFileSync, statSync } from 'node:fs';
import { renameFileSync } from '../../pipeline/paths/rename-file.js';
import { sideFiles } from '../../sinks/duckdb/publish/side-files.js';
import { idOf, isFields, listOf, numberOf, textOf, timeOf } from '../../sources/io/fields.js';
import { parseRecord } from '../../sources/io/json-record.js';

/** One note that a hook gave. It holds ids and no text, so `forget` has nothing to erase here. */
export interface Told {
  /** Epoch milliseconds. */
  readonly at: number;
  readonly source: string;
  readonly session_id: string | null;
  readonly subagent: string | null;
  readonly hook: string;
  readonly kind: string | null;
  readonly cites: readonly string[];
  readonly bytes: number;
}

/** A file of this size replaces the older one, so the two hold the last 4,000 notes or more. */
const FULL_BYTES = 2 ** 20;

const filesOf = (archive: string) => [sideFiles(archive).olderRecalled, sideFiles(archive).recalled] as const;

/** Hooks run side by side and cannot write the archive, so each appends a line to a file beside it. */
export function noteTold(archive: string, told: Told): void {
  const [older, newer] = filesOf(archive);
  try {
    if ((statSync(newer, { throwIfNoEntry: false })?.size ?? 0) >= FULL_BYTES) renameFileSync(newer, older);
    appendFileSync(newer, `${JSON.stringify(told)}\n`, { mode: 0o600 });
  } catch {
    // The note matters more than its record, and the archive may lie in a folder that can only be read.
  }
}

/** Oldest first. A line that a crash cut is skipped. */
export function readTold(archive: string): Told[] {
  const lines = filesOf(archive).flatMap((path) => (existsSync(path) ? readFileSync(path, 'utf8').split('\n') : []));
  return lines.flatMap((line) => {
    const row = parseRecord(line);
    if (!isFields(row)) return [];
    const [at, source, hook, bytes] = [timeOf(row.at), textOf(row.source), textOf(row.hook), numberOf(row.bytes)];
    if (at === null || source === null || hook === null || bytes === null) return [];
    const cites = listOf(row.cites).flatMap((id) => idOf(id) ?? []);
    const [session_id, subagent, kind] = [idOf(row.session_id), idOf(row.subagent), textOf(row.kind)];
    return { at, source, session_id, subagent, hook, kind, cites, bytes };
  });
}
