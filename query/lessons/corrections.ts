import { withEllipsis } from '../../pipeline/text/ellipsis.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { EXCERPTS } from '../excerpts.js';
import type { FilterSql } from '../filter.js';
import { LABEL_COLUMNS } from '../sessions/session-label.js';
import type { Correction } from './results.js';

const STEP_CHARACTERS = 200;

interface CorrectionRow extends Omit<Correction, 'refused'> {
  readonly kind: Correction['refused']['kind'];
  readonly step: string | null;
}

/**
 * What people typed when refusing a step, which is stored as a reply to no question, right after that step.
 * Latest first, but remarks on a plan and questions come after the rest, since they seldom hold for other work.
 */
export async function findCorrections(db: Database, { session, entry, parameters }: FilterSql): Promise<Correction[]> {
  const rows = await db.rows<CorrectionRow>(
    `WITH said AS (SELECT session_no, entry_id, seq, occurred_at, left(text, ${EXCERPTS.correction}) AS text FROM _etl.shown_steps
         WHERE kind = 'reply' AND summary IS NULL AND text IS NOT NULL AND ${session} AND ${entry}),
       refused AS (SELECT session_no, seq + 1 AS seq, kind,
           left(CASE WHEN kind = 'command' THEN text ELSE coalesce(path, tool) END, ${STEP_CHARACTERS + 1}) AS step
         FROM _etl.steps WHERE status = 'refused')
     SELECT ${LABEL_COLUMNS}, entry_id, seq, occurred_at, text, kind, step
     FROM said JOIN refused USING (session_no, seq) JOIN _etl.sessions USING (session_no)
     ORDER BY kind = 'plan', contains(text, '?'), occurred_at DESC, session_id, seq DESC`,
    parameters,
  );
  return rows.map(({ kind, step, ...said }) => ({
    ...said,
    refused: { kind, text: step && withEllipsis(step, STEP_CHARACTERS) },
  }));
}
