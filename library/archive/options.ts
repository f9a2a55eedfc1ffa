import { UserError } from '../../pipeline/errors.js';
import type { FilterOptions } from '../../query/filter-options.js';
import { LIST_ORDERS, type ListOrder } from '../../query/sessions/results.js';
import { GROUPINGS, type Grouping } from '../../query/stats/results.js';

export interface LimitOptions extends FilterOptions {
  /** At most this many results. Each call has the default of its command. */
  readonly limit?: number | undefined;
}

export interface ListOptions extends LimitOptions {
  /** The latest or largest comes first. `cost` includes estimates, and `size` counts entries. */
  readonly sort?: ListOrder | undefined;
}

export interface ShowOptions extends LimitOptions {
  /** The first entry wanted: its `seq` or its `entry_id`. */
  readonly from?: number | string | undefined;
}

export interface PatchOptions extends ShowOptions {
  /** Only the edits of this file, or of the files in this folder. Any end of a path will do. */
  readonly path?: string | undefined;
}

export interface BlameOptions extends LimitOptions {
  /** A folder of the repository, from which a file's lines are found. By default, the current one. */
  readonly repo?: string | undefined;
}

export type WhyOptions = Omit<BlameOptions, 'kind'>;

export interface StatsOptions extends FilterOptions {
  /** Adds a row of totals for each project, model, week and so on. With several, for each combination. */
  readonly by?: Grouping | readonly Grouping[] | undefined;
  /** Adds what pauses and long contexts cost, over all that the filters let through. */
  readonly waste?: boolean | undefined;
}

/** How many results each call gives when no limit is named. */
export const DEFAULT_LIMITS = {
  search: 10,
  list: 20,
  show: 2 ** 31 - 1,
  how: 10,
  fix: 3,
  blame: 10,
  why: 20,
  lessons: 10,
  recalled: 20,
} as const;

export const BAD_LIMIT = 'The limit must be a whole number from 1.';

export function limitOf(call: keyof typeof DEFAULT_LIMITS, { limit = DEFAULT_LIMITS[call] }: LimitOptions): number {
  if (!Number.isSafeInteger(limit) || limit < 1) throw new UserError(BAD_LIMIT);
  return limit;
}

export function groupingsOf({ by = [] }: StatsOptions): Grouping[] {
  return [...new Set([by].flat())].map((name) => oneOf(GROUPINGS, name, 'group'));
}

export function orderOf({ sort = 'updated' }: ListOptions): ListOrder {
  return oneOf(LIST_ORDERS, sort, 'sort order');
}

function oneOf<Name extends string>(known: readonly Name[], name: Name, noun: string): Name {
  if (known.includes(name)) return name;
  throw new UserError(`There is no ${noun} "${name}". The ${noun}s are ${known.join(', ')}.`);
}

/** Where `show` starts: the `seq` of an entry, which may be typed as `5` or `#5`, or an `entry_id`. */
export function startOf(from: number | string | undefined): number | string | undefined {
  if (from === undefined) return undefined;
  if (/^#?\d{1,9}$/.test(String(from))) return Number(String(from).replace('#', ''));
  if (typeof from === 'string' && /^[\da-f]{10,}$/.test(from)) return from;
  throw new UserError(`Cannot start from "${from}". Give an entry's number, from 0, or its entry_id.`);
}
