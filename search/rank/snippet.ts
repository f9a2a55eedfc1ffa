import { safeText } from '../../pipeline/text/safe-text.js';
import type { SearchMatch } from '../match.js';
import { widthOf } from '../text/terms.js';
import { scanWords } from '../text/words.js';

/** Where a clause occurs in a text, counted in positions from its start. */
export interface Mark {
  readonly clause: number;
  readonly first: number;
  readonly length: number;
}

const CHARACTERS = 200;
const LEAD = 40;
/** About as many positions as a terminal shows. */
const WINDOW = 12;

/** The stretch of `text` that holds the most clauses. `marks` are in order. */
export function snippetOf(text: string, marks: readonly Mark[]): Pick<SearchMatch, 'snippet' | 'highlights'> {
  const ranges = rangesOf(text, marks.slice(densest(marks)).slice(0, CHARACTERS));
  const [first = 0] = ranges[0] ?? [];
  const earliest = Math.min(first - LEAD, text.length - CHARACTERS);
  const start = earliest <= 0 ? 0 : breakAfter(text, earliest, Math.min(first, earliest + LEAD));
  const end =
    text.length - start <= CHARACTERS ? text.length : breakAfter(text, start + CHARACTERS - LEAD, start + CHARACTERS);

  const tidy = (from: number, to: number): string => safeText(text.slice(from, to).toWellFormed()).replace(/\s+/g, ' ');
  const highlights: [number, number][] = [];
  let snippet = start > 0 ? '…' : '';
  let at = start;
  for (const [from, to] of ranges.filter(([from]) => from < end)) {
    snippet += at === start ? tidy(at, from).trimStart() : tidy(at, from);
    at = Math.min(to, end);
    const word = tidy(from, at);
    highlights.push([snippet.length, snippet.length + word.length]);
    snippet += word;
  }
  return { snippet: `${snippet}${tidy(at, end).trimEnd()}${end < text.length ? '…' : ''}`, highlights };
}

/** The first white space from `from`, or else `limit`. */
function breakAfter(text: string, from: number, limit: number): number {
  const space = text.slice(from, limit).search(/\s/);
  return space < 0 ? limit : from + space;
}

/** The index of the mark that starts the window with the most clauses. */
function densest(marks: readonly Mark[]): number {
  let [best, most] = [0, 0];
  marks.forEach(({ first }, from) => {
    const clauses = new Set<number>();
    for (let n = from; (marks[n]?.first ?? Number.POSITIVE_INFINITY) < first + WINDOW; n++)
      clauses.add(marks[n]?.clause ?? 0);
    if (clauses.size > most) [best, most] = [from, clauses.size];
  });
  return best;
}

/** Counts positions as the index did, and returns the characters of the marked words, joined where they touch. */
function rangesOf(text: string, marks: readonly Mark[]): [number, number][] {
  const ranges: [number, number][] = [];
  let position = 0;
  let next = 0;
  let markedUntil = 0;
  scanWords(text, (start, end) => {
    if ((next === marks.length && position >= markedUntil) || start > (ranges[0]?.[0] ?? start) + CHARACTERS)
      return true;
    const after = position + widthOf(text.slice(start, end));
    const last = ranges.at(-1);
    const continues = last && (position < markedUntil || (last[1] === start && (marks[next]?.first ?? after) < after));
    if (continues) last[1] = end;
    else if ((marks[next]?.first ?? after) < after) ranges.push([start, end]);
    for (let mark = marks[next]; mark && mark.first < after; mark = marks[++next]) {
      markedUntil = Math.max(markedUntil, mark.first + mark.length);
    }
    position = after;
    return false;
  });
  return ranges;
}
