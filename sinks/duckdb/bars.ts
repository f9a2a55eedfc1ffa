import { isDeepStrictEqual } from 'node:util';
import type { Bar } from '../../pipeline/ports.js';
import type { Database } from './engine.js';
import { RowAppender } from './row-appender.js';

export type Bars = Map<string, Bar>;

export async function readBars(db: Database): Promise<Bars> {
  const rows = await db.rows<{ session_id: string; reason: Bar }>('SELECT session_id, reason FROM _etl.barred');
  return new Map(rows.map((row) => [row.session_id, row.reason]));
}

/** A tombstone is for ever, so it is never lowered to an exclusion. Returns whether the bar is new. */
export function addBar(bars: Bars, sessionId: string, reason: Bar): boolean {
  const known = bars.get(sessionId);
  if (known === reason || known === 'forgotten') return false;
  bars.set(sessionId, reason);
  return true;
}

/** A delegated chat and its agent's session hold the same work, so a bar on either covers both. */
export async function barTwins(db: Database, bars: Bars): Promise<void> {
  if (bars.size === 0) return;
  const pairs = await db.rows<{ pair: [string, string] }>(
    'SELECT [session_id, twin_id] AS pair FROM _etl.sessions WHERE twin_id IS NOT NULL',
  );
  // Several chats can name one session, so a bar can take more than one step to reach them all.
  for (let spreading = true; spreading; ) {
    spreading = false;
    for (const { pair } of pairs) {
      for (const reason of pair.map((id) => bars.get(id))) {
        for (const id of pair) if (reason && addBar(bars, id, reason)) spreading = true;
      }
    }
  }
}

/** Returns whether they differed from the stored ones. */
export async function saveBars(db: Database, bars: Bars, stored: Bars): Promise<boolean> {
  if (isDeepStrictEqual(bars, stored)) return false;
  await db.run('DELETE FROM _etl.barred');
  await RowAppender.use(db, 'barred', (table) => {
    for (const row of bars) table.append(row);
  });
  return true;
}
