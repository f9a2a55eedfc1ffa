import type { Problem } from '../pipeline/model.js';
import type { Progress } from '../pipeline/run.js';
import type { ArchiveCounts } from '../query/health/contents.js';
import type { EmbedProgress } from '../search/meaning/progress.js';
import type { Changes } from '../sinks/duckdb/write/revised.js';
import { byteSize, counted, grouped } from './format.js';

/** What a run or an import changed, as a phrase. Empty if nothing. */
export function describeChanges(changes: Changes): string {
  const counts = {
    'new session': changes.sessions_added,
    'updated session': changes.sessions_changed,
    'forgotten session': changes.sessions_erased,
    'new entry': changes.entries_added,
  };
  return Object.entries(counts)
    .flatMap(([what, count]) => (count > 0 ? counted(count, what) : []))
    .join(', ');
}

/** How far a run is. `progress` is null until it has found what to read. */
export function describeProgress(progress: Progress | null): string {
  if (progress === null) return 'Looking for history';
  const { unitsRead, unitsDue, bytesRead, bytesDue } = progress;
  if (unitsRead === unitsDue) return 'Writing the archive';
  return `Read ${grouped(unitsRead)} of ${grouped(unitsDue)} (${byteSize(bytesRead)} of ${byteSize(bytesDue)})`;
}

export function describeEmbedding({ done, total }: EmbedProgress): string {
  return `Embedded ${grouped(done)} of ${counted(total, 'passage')} for search by meaning`;
}

export function describeDamage(pieces: number): string {
  return `Skipped ${counted(pieces, 'damaged piece')} of input, and loaded the rest`;
}

export function problemLine({ path, line, detail, occurrences }: Problem): string {
  return `${path}${line === null ? '' : `:${line}`}: ${detail}${occurrences > 1 ? ` (${occurrences} times)` : ''}`;
}

/** `1.2 MB, 3 sessions, 40 entries`, and what is not in the archive on purpose. */
export function describeHoldings(archive: ArchiveCounts & { readonly bytes: number }): string {
  const { bytes, sessions, entries, sessions_forgotten: forgotten, sessions_excluded: excluded } = archive;
  return [
    byteSize(bytes),
    counted(sessions, 'session'),
    counted(entries, 'entry'),
    ...(forgotten > 0 ? [`${counted(forgotten, 'session')} forgotten`] : []),
    ...(excluded > 0 ? [`${counted(excluded, 'session')} kept out`] : []),
  ].join(', ');
}
