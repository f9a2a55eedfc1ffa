import type { Changes } from '../../sinks/duckdb/write/revised.js';
import { counted } from './format.js';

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
