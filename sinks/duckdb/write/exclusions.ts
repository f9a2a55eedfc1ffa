import { isDeepStrictEqual } from 'node:util';
import type { Exclusion } from '../../../pipeline/ports.js';
import type { Database } from '../engine.js';
import { RowAppender } from './row-appender.js';

export type Exclusions = Map<string, Exclusion>;

export async function readExclusions(db: Database): Promise<Exclusions> {
  const rows = await db.rows<{ session_id: string; reason: Exclusion }>('SELECT session_id, reason FROM _etl.barred');
  return new Map(rows.map((row) => [row.session_id, row.reason]));
}

/** A tombstone is for ever, so it is never lowered to an exclusion. Returns whether the bar is new. */
export function addExclusion(exclusions: Exclusions, sessionId: string, reason: Exclusion): boolean {
  const known = exclusions.get(sessionId);
  if (known === reason || known === 'forgotten') return false;
  exclusions.set(sessionId, reason);
  return true;
}

/** A delegated chat and its agent's session hold the same work, so a bar on either covers both. */
export async function excludeTwins(db: Database, exclusions: Exclusions): Promise<void> {
  if (exclusions.size === 0) return;
  const pairs = await db.rows<{ pair: [string, string] }>(
    'SELECT [session_id, twin_id] AS pair FROM _etl.sessions WHERE twin_id IS NOT NULL',
  );
  // Several chats can name one session, so a bar can take more than one step to reach them all.
  for (let spreading = true; spreading; ) {
    spreading = false;
    for (const { pair } of pairs) {
      for (const reason of pair.map((id) => exclusions.get(id))) {
        for (const id of pair) if (reason && addExclusion(exclusions, id, reason)) spreading = true;
      }
    }
  }
}

/** Returns whether they differed from the stored ones. */
export async function saveExclusions(db: Database, exclusions: Exclusions, stored: Exclusions): Promise<boolean> {
  if (isDeepStrictEqual(exclusions, stored)) return false;
  await db.run('DELETE FROM _etl.barred');
  await RowAppender.use(db, 'barred', (table) => {
    for (const row of exclusions) table.append(row);
  });
  return true;
}
