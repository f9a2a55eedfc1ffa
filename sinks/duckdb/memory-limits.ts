import { UserError } from '../../pipeline/errors.js';
import type { Database } from './engine.js';
import { isDuckDbError } from './errors.js';

/** DuckDB fills whatever it is given, so the first is small. The last fits a row group of nothing but 1 MiB fields. */
const LIMITS = ['96MB', '384MB', '1GB', '4GB', '16GB'];

/**
 * DuckDB holds a whole row group's text while it packs or unpacks it, and cannot go on once that has failed. A stretch
 * of very large outputs would stop every run or export for good, so the attempt starts over under a higher limit.
 */
export async function withEnoughMemory<Result>(attempt: (memoryLimit: string) => Promise<Result>): Promise<Result> {
  for (const limit of LIMITS) {
    try {
      return await attempt(limit);
    } catch (error) {
      if (!isDuckDbError(error, 'out-of-memory')) throw error;
    }
  }
  throw new UserError('DuckDB ran out of memory. The archive is as it was.');
}

/** Confines a database that is only read through, beside one that is written under `limit`. It has nothing to pack. */
export function confineReader(db: Database, limit: string): Promise<void> {
  const share = limit.replace(/\d+/, (amount) => String(Number(amount) / 2));
  return db.script(`SET threads = 2; SET memory_limit = '${share}'`);
}
