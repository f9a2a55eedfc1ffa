// The time filter. The address has it in the words of `--since` and `--until`, and they mean the browser's days.
import { localDay } from '../../../display/format.js';
import { AGE, parseTimeRange, type TimeRange } from '../../../pipeline/time-range.js';
import type { Parameters } from './address.js';

export type End = 'since' | 'until';

/** An end that is open is empty. */
export type Dates = Readonly<Record<End, string>>;

/** Nothing for an open end, and for words that the server will refuse, with its reason. */
function rangeOf(text: string): TimeRange | undefined {
  try {
    return parseTimeRange(text);
  } catch {
    return undefined;
  }
}

/** The first or the last second that counts. */
export function momentOf(dates: Dates, end: End): Date | undefined {
  const range = rangeOf(dates[end]);
  return range && new Date(end === 'since' ? range.from : range.to - 1000);
}

/** `2026-09-15`, or nothing. */
export function dayOf(dates: Dates, end: End): string {
  const moment = momentOf(dates, end);
  return moment ? localDay(moment.toJSON()) : '';
}

function isReversed(dates: Dates): boolean {
  const [first, last] = [momentOf(dates, 'since'), momentOf(dates, 'until')];
  return first !== undefined && last !== undefined && first > last;
}

/** An address can have the ends the wrong way round. */
export function inOrder(dates: Dates): Dates {
  return isReversed(dates) ? { since: dates.until, until: dates.since } : dates;
}

/** An end that passes the other takes it along, so that the range keeps its length, as far as today. */
export function withDay(dates: Dates, end: End, day: string): Dates {
  const next = { ...dates, [end]: day };
  if (!isReversed(next)) return next;
  const other = end === 'since' ? 'until' : 'since';
  const length = Date.parse(dayOf(dates, other)) - Date.parse(dayOf(dates, end)) || 0;
  const latest = Math.max(Date.parse(day), Date.parse(localDay(new Date().toJSON())));
  return { ...next, [other]: new Date(Math.min(Date.parse(day) + length, latest)).toJSON().slice(0, 10) };
}

/** The server may be in another zone, at the far end of `ssh`. So it is sent moments, and the zone to group days by. */
export function inOwnZone(parameters: Parameters): Parameters {
  const { since, until } = parameters;
  const dates = { since: String(since ?? ''), until: String(until ?? '') };
  const sent = (end: End): string =>
    (!AGE.test(dates[end]) && momentOf(dates, end)?.toJSON().replace('.000', '')) || dates[end];
  return {
    since: sent('since'),
    until: sent('until'),
    zone: 'by' in parameters ? Intl.DateTimeFormat().resolvedOptions().timeZone : null,
  };
}
