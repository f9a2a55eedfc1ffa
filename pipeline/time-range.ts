import { UserError } from './errors.js';

/** Epoch milliseconds: `from` is the first, and `to` the first after. */
export interface TimeRange {
  readonly from: number;
  readonly to: number;
}

const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];

/** An age, such as `7d`, as its amount and its unit. */
export const AGE = /^(\d{1,4})(min|[hdwmy])$/;

const TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d)?(Z|[+-]\d\d:\d\d)?$/;

/**
 * A local day (`2026-09-15`, `today`, `friday`), a local month (`2026-09`), the second that lies an age back (`7d`), or
 * a minute or a second (`2026-09-15T14:02`), which is local unless it names its offset.
 */
export function parseTimeRange(text: string, now: Date = new Date()): TimeRange {
  const [, amount, unit] = AGE.exec(text) ?? [];
  if (unit) {
    const from = Math.floor(ageAgo(now, Number(amount), unit) / 1000) * 1000;
    return { from, to: from + 1000 };
  }
  const [, date, minute, second, offset = ''] = TIME.exec(text) ?? [];
  // `Date` takes 30 February for a day in March.
  if (date && new Date(date).toJSON()?.startsWith(date)) {
    const from = Date.parse(`${date}T${minute}${second ?? ''}${offset}`);
    if (!Number.isNaN(from)) return { from, to: from + (second ? 1000 : 60_000) };
  }
  const daysBack = daysSince(text.toLowerCase(), now);
  if (daysBack >= 0) return dayRange(now.getFullYear(), now.getMonth(), now.getDate() - daysBack);

  const [, year, month, day] = (/^([1-9]\d{3})-(\d\d)(?:-(\d\d))?$/.exec(text) ?? []).map(Number);
  if (year && month && day !== 0) {
    const range = day ? dayRange(year, month - 1, day) : monthRange(year, month - 1);
    if (new Date(range.from).getMonth() === month - 1) return range;
  }
  throw new UserError(
    `"${text}" is not a day (2026-09-15, friday), a month (2026-09) or an age (30min, 12h, 7d, 2w, 6m, 1y).`,
  );
}

/** A weekday is the latest of its name, which may be today. -1 for a word that names no day. */
function daysSince(word: string, now: Date): number {
  const weekday = WEEKDAYS.findIndex((name) => word === name || word === name.slice(0, 3));
  return weekday < 0 ? ['today', 'yesterday'].indexOf(word) : (now.getDay() - weekday + 7) % 7;
}

/** The last day before today that was from Monday to Friday. */
export function lastWorkingDay(now: Date = new Date()): TimeRange {
  const daysBack = [2, 3][now.getDay()] ?? 1;
  return dayRange(now.getFullYear(), now.getMonth(), now.getDate() - daysBack);
}

/** Months count from 0. */
export function dayRange(year: number, month: number, day: number): TimeRange {
  return { from: new Date(year, month, day).getTime(), to: new Date(year, month, day + 1).getTime() };
}

export function monthRange(year: number, month: number): TimeRange {
  return { from: new Date(year, month).getTime(), to: new Date(year, month + 1).getTime() };
}

function ageAgo(now: Date, amount: number, unit: string): number {
  const then = new Date(now);
  if (unit === 'min') return now.getTime() - amount * 60_000;
  if (unit === 'h') return now.getTime() - amount * 3_600_000;
  if (unit === 'd' || unit === 'w') return then.setDate(now.getDate() - amount * (unit === 'w' ? 7 : 1));
  then.setMonth(now.getMonth() - amount * (unit === 'y' ? 12 : 1));
  // A month before 31 March is the end of February, not early March.
  return then.getDate() === now.getDate() ? then.getTime() : then.setDate(0);
}
