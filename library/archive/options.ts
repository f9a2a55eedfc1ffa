import { UserError } from '../../pipeline/errors.js';
import { parseFilter } from '../../query/filter.js';
import type { FilterOptions } from '../../query/filter-options.js';
import { GROUPINGS, type Grouping } from '../../query/stats/results.js';
import type { LimitOptions, StatsOptions } from './archive.js';

export { GROUPINGS };

/** How many results each call gives when no limit is named. */
export const DEFAULT_LIMITS = { search: 10, list: 20, show: 2 ** 31 - 1, how: 10, fix: 3, blame: 10 } as const;

export const BAD_LIMIT = 'The limit must be a whole number from 1.';

/** Throws what a call would, before anything is opened. */
export function checkFilter(options: FilterOptions): void {
  parseFilter(options);
}

export function limitOf(call: keyof typeof DEFAULT_LIMITS, { limit = DEFAULT_LIMITS[call] }: LimitOptions): number {
  if (!Number.isSafeInteger(limit) || limit < 1) throw new UserError(BAD_LIMIT);
  return limit;
}

export function groupingOf({ by }: StatsOptions): Grouping | undefined {
  if (by === undefined || GROUPINGS.includes(by)) return by;
  throw new UserError(`There is no group "${by}". The groups are ${GROUPINGS.join(', ')}.`);
}

/** Where `show` starts: the `seq` of an entry, which may be typed as `5` or `#5`, or an `entry_id`. */
export function startOf(from: number | string | undefined): number | string | undefined {
  if (from === undefined) return undefined;
  if (/^#?\d{1,9}$/.test(String(from))) return Number(String(from).replace('#', ''));
  if (typeof from === 'string' && /^[\da-f]{10,}$/.test(from)) return from;
  throw new UserError(`Cannot start from "${from}". Give an entry's number, from 0, or its entry_id.`);
}
