import type { Layout } from '../../../pipeline/merge/layout.js';
import type { Facts } from '../../../pipeline/model.js';
import type { Database } from '../engine.js';

/** What is known of a stored session without reading its text. */
export interface Outline extends Omit<Layout, 'rows' | 'project'> {
  readonly no: number;
  readonly id: string;
  readonly facts: Facts;
  /** Each value that `suppliers` has among its steps, but the empty one. */
  readonly suppliers: readonly string[];
  /**
   * A hash of the order of its entries, of which are still at their source, and of all that `mergeEntry` looks at in a
   * revision that does not win. If two copies of a session agree in it, merging them can change only facts and suppliers.
   */
  readonly digest: string;
}

const DIGESTED = `entry_id, place, suppliers = '', status, revision_ms, revision_ordinal, revision_reader, revision_size,
  alias, logged_ms, origin, subagent, done_by`;

/** Of all sessions, or `only` those with these ids. It leaves out those that have no steps, or any stand-in. */
export async function readOutlines(db: Database, only?: readonly string[]): Promise<Outline[]> {
  if (only?.length === 0) return [];
  const wanted = `SELECT session_no FROM _etl.sessions WHERE session_id IN (SELECT unnest($only))`;
  const rows = await db.rows<Omit<Outline, 'facts'> & { facts: string }>(
    `SELECT session_no AS no, session_id AS id, facts, title, opening, model, forked_from AS forkedFrom,
       epoch_ms(started_at) AS startedAt, epoch_ms(updated_at) AS updatedAt, entryCount, suppliers, digest
     FROM _etl.sessions JOIN (
       SELECT session_no, count(seq) AS entryCount, sum(hash(${DIGESTED}))::VARCHAR AS digest,
         coalesce(list(DISTINCT suppliers) FILTER (suppliers <> ''), []) AS suppliers
       FROM _etl.steps WHERE ${only ? `session_no IN (${wanted})` : true}
       GROUP BY session_no HAVING NOT bool_or(stand_in)) USING (session_no)
     ORDER BY no`,
    { only },
  );
  return rows.map((row) => ({ ...row, facts: JSON.parse(row.facts) }));
}
