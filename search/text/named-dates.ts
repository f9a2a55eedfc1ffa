import { dayRange, monthRange, type TimeRange } from '../../pipeline/time-range.js';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const DAY = String.raw`(\d{1,2})(?:st|nd|rd|th)?`;
const SPOKEN = new RegExp(
  String.raw`\b(in )?(?:${DAY} (?:of )?)?(${MONTHS.join('|')})\b(?: ${DAY}\b)?(?:,? ((?:19|20)\d\d)\b)?`,
  'gi',
);
const ISO = /\b((?:19|20)\d\d)-(0[1-9]|1[0-2])(?:-([0-3]\d))?\b/g;
/** People misremember a day, and talk of one in the days around it. */
const DAYS_AROUND = 3;
const YEARS_BACK = 10;

/** The times that a query names. Each is a list of ranges, since a month without its year may be in any. */
export interface NamedDates {
  readonly periods: readonly (readonly TimeRange[])[];
  /** The words that named them. A session from that time need not hold these. */
  readonly words: ReadonlySet<string>;
}

export function namedDates(query: string, now: Date = new Date()): NamedDates {
  const periods: TimeRange[][] = [];
  const words = new Set<string>();
  const add = (text: string, year: string | undefined, month: number, day: string | undefined): void => {
    const years = year ? [Number(year)] : Array.from({ length: YEARS_BACK }, (_, back) => now.getFullYear() - back);
    periods.push(years.map((each) => monthRange(each, month)));
    if (day) {
      const around = (each: number, shift: number): TimeRange => dayRange(each, month, Number(day) + shift);
      periods.push(years.map((each) => ({ from: around(each, -DAYS_AROUND).from, to: around(each, DAYS_AROUND).to })));
    }
    for (const word of text.toLowerCase().split(/\W+/)) words.add(word);
  };
  for (const [text, preposition, dayBefore, name = '', dayAfter, year] of query.matchAll(SPOKEN)) {
    const day = dayBefore ?? dayAfter;
    // "may" and "march" are verbs too, so a month's name needs something beside it.
    if (preposition || day || year) add(text, year, MONTHS.indexOf(name.toLowerCase()), day);
  }
  for (const [text, year, month, day] of query.matchAll(ISO)) add(text, year, Number(month) - 1, day);
  return { periods, words };
}
