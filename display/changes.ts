import type { Progress } from '../pipeline/run.js';
import type { Changes } from '../sinks/duckdb/write/revised.js';
import { byteSize, counted, grouped } from './format.js';

/** What a run or an import changed, as a phrase. Empty if nothing. */
export function describeChanges(changes: Changes): string {
  const phrases: [count: number, one: string, many?: string][] = [
    [changes.sessions_added, 'new session'],
    [changes.sessions_changed, 'updated session'],
    [changes.sessions_erased, 'forgotten session'],
    [changes.entries_added, 'new entry', 'new entries'],
  ];
  return phrases.flatMap((phrase) => (phrase[0] > 0 ? counted(...phrase) : [])).join(', ');
}

/** How far a run is. `progress` is null until it has found what to read. */
export function describeProgress(progress: Progress | null): string {
  if (progress === null) return 'Looking for history';
  const { unitsRead, unitsDue, bytesRead, bytesDue } = progress;
  if (unitsRead === unitsDue) return 'Writing the archive';
  return `Read ${grouped(unitsRead)} of ${grouped(unitsDue)} (${byteSize(bytesRead)} of ${byteSize(bytesDue)})`;
}
