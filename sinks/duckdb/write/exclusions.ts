import { type Exclusion, Exclusions } from '../../../pipeline/merge/exclusions.js';
import type { Database } from '../engine.js';
import { RowAppender } from './row-appender.js';

export async function readKeptOut(db: Database): Promise<Map<string, Exclusion>> {
  const rows = await db.rows<{ session_id: string; reason: Exclusion }>('SELECT session_id, reason FROM _etl.barred');
  return new Map(rows.map((row) => [row.session_id, row.reason]));
}

export async function readExclusions(db: Database): Promise<Exclusions> {
  const rows = await db.rows<{ id: string; entries: string[] }>(
    'SELECT session_id AS id, list(entry ORDER BY entry) AS entries FROM _etl.exclude_matches GROUP BY ALL',
  );
  return new Exclusions({
    reasons: await readKeptOut(db),
    matches: new Map(rows.map(({ id, entries }) => [id, entries])),
  });
}

export async function saveExclusions(db: Database, { reasons, matches }: Exclusions): Promise<void> {
  await db.script('DELETE FROM _etl.barred; DELETE FROM _etl.exclude_matches');
  await RowAppender.insert(db, 'barred', reasons);
  const matched = [...matches].flatMap(([sessionId, entries]) => entries.map((entry) => [sessionId, entry]));
  await RowAppender.insert(db, 'exclude_matches', matched);
}

/** Each stored delegated chat, with its agent's session. */
export async function readTwins(db: Database): Promise<string[][]> {
  const rows = await db.rows<{ pair: string[] }>(
    'SELECT [session_id, twin_id] AS pair FROM _etl.sessions WHERE twin_id IS NOT NULL',
  );
  return rows.map(({ pair }) => pair);
}
