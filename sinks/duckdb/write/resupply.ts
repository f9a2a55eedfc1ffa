import { groupBy } from '../../../pipeline/lists.js';
import { amongSessions } from '../among-sessions.js';
import type { Writer } from './writer.js';

/** In the session of this number, the steps that have one value of `suppliers` take another. */
export interface NewSuppliers {
  readonly no: number;
  readonly before: string;
  readonly after: string;
}

/** DuckDB holds what an update changes in memory until the next checkpoint. */
const SESSIONS_AT_ONCE = 200;

const CHANGES = '(SELECT unnest($nos) AS no, unnest($befores) AS before, unnest($afters) AS after)';

/** Changes the suppliers of archived sessions in place, which leaves their text and their words in the index alone. */
export async function resupply({ db, sessions }: Writer, all: readonly NewSuppliers[]): Promise<void> {
  const bySession = [...groupBy(all, ({ no }) => no).values()];
  for (let start = 0; start < bySession.length; start += SESSIONS_AT_ONCE) {
    const changes = bySession.slice(start, start + SESSIONS_AT_ONCE).flat();
    const nos = changes.map(({ no }) => no);
    const values = { nos, befores: changes.map(({ before }) => before), afters: changes.map(({ after }) => after) };
    const wanted = amongSessions(nos);
    const matches = `${wanted} AND session_no = no AND suppliers = before`;
    const counts = await db.rows<{ no: number; entries: number }>(
      `SELECT no, count(seq) AS entries FROM _etl.steps, ${CHANGES} WHERE ${matches} GROUP BY no`,
      values,
    );
    await db.run(`UPDATE _etl.steps SET suppliers = after FROM ${CHANGES} WHERE ${matches}`, values);
    await db.run(`UPDATE _etl.sessions SET run_id = $runId WHERE ${wanted}`, { runId: sessions.runId });
    await db.script('CHECKPOINT');
    for (const { no, entries } of counts) sessions.noteChanged(no, entries);
  }
}
