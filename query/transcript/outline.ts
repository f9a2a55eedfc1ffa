import { IS_MADE_EDIT, IS_RUN } from '../../pipeline/outcome.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import type { OutlinePrompt, SessionOutline } from './results.js';
import type { Selection } from './selection.js';

/** The prompts, each with counts of the work up to the next one. */
export async function readOutline(db: Database, { session, steps, parameters }: Selection): Promise<SessionOutline> {
  const prompts = await db.rows<OutlinePrompt>(
    `SELECT entry_id, seq, occurred_at, text, commands, failures, edits
     FROM (SELECT turn, entry_id, seq, occurred_at, left(text, 200) AS text FROM ${steps} AND kind = 'prompt')
     JOIN (
       SELECT turn, count(*) FILTER (${IS_RUN}) AS commands,
         count(*) FILTER (outcome = 'failed' OR kind = 'failure') AS failures,
         count(*) FILTER (${IS_MADE_EDIT}) AS edits
       FROM ${steps} GROUP BY turn
     ) USING (turn)
     ORDER BY seq`,
    parameters,
  );
  return { session, prompts };
}
