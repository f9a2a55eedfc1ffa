import type { Database } from '../../sinks/duckdb/engine.js';
import type { Transcript, TranscriptEntry } from '../sessions/results.js';
import { COMMAND_OUTCOME, IS_ANSWER } from '../sessions/session-steps.js';
import type { Selection } from './selection.js';

/** Whether a step's diff has the line numbers of its file. That of a whole file cannot lack them. */
export const DIFF_IS_PLACED = "(diff_fit IS DISTINCT FROM 'loose' OR coalesce(tool, '') IN ('create', 'delete'))";

/** Selects a `TranscriptEntry` from the steps. */
export const ENTRY_COLUMNS = `
  entry_id, seq, turn, occurred_at, logged_ms IS NOT NULL AS time_is_exact, kind, text, output, summary,
  status, exit_code, tool, path, diff, ${DIFF_IS_PLACED} AS diff_is_placed,
  lines_added, lines_removed, subagent, generated, truncated,
  suppliers = '' AS removed_at_source, branch AS git_branch, ${COMMAND_OUTCOME}, error, by_person`;

/** About how much text is fetched at once. */
export const BATCH_CHARACTERS = 4_000_000;
/** What a row counts for besides its text, so that a batch of small rows is bounded too. */
export const ROW_CHARACTERS = 2000;

export async function readTranscript(
  db: Database,
  { session, steps, parameters, next }: Selection,
): Promise<Transcript> {
  const entries = await db.rows<TranscriptEntry>(`SELECT ${ENTRY_COLUMNS} FROM ${steps} ORDER BY seq`, parameters);
  return { session, entries, next };
}

/** The selected answers and results. */
export function streamAnswers(
  db: Database,
  selection: Selection,
): AsyncGenerator<Pick<TranscriptEntry, 'entry_id' | 'seq' | 'kind' | 'text'>> {
  return streamRows(db, selection, 'entry_id, seq, kind, text', IS_ANSWER);
}

/** The selected rows that meet a condition, in order. Only a few megabytes are held at a time. */
export async function* streamRows<Row>(
  db: Database,
  { steps, parameters }: Selection,
  columns: string,
  condition = 'true',
): AsyncGenerator<Row> {
  const batches = await db.rows<{ first: number; last: number }>(
    `SELECT min(seq) AS first, max(seq) AS last
     FROM (SELECT seq, sum(revision_size + ${ROW_CHARACTERS}) OVER (ORDER BY seq) AS reached FROM ${steps} AND ${condition})
     GROUP BY floor(reached / ${BATCH_CHARACTERS}) ORDER BY first`,
    parameters,
  );
  for (const { first, last } of batches) {
    yield* await db.rows<Row>(
      `SELECT ${columns} FROM ${steps} AND ${condition} AND seq BETWEEN ${first} AND ${last} ORDER BY seq`,
      parameters,
    );
  }
}
