import { UserError } from '../../pipeline/errors.js';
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
