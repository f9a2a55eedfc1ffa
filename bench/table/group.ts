import { messageOf } from '../../pipeline/errors.js';
import type { History } from '../history/make-history.js';
import type { Subject } from '../subject.js';

export type Sized = Subject<History>;

/** Gives the seconds of one call, and throws unless it answered. Each `round` may ask something new. */
export type Call<Stand = Sized> = (stand: Stand, round: number) => number | Promise<number>;

/** Rows that are timed alike. */
export interface Group {
  readonly name: string;
  readonly rows: readonly string[];
  /** Whether a row must answer within a second at ten times the size. */
  isQuick(row: string): boolean;
  /** The seconds of each of these rows, at one size. */
  time(history: Sized, rows: readonly string[]): Promise<number[]>;
}

const ROUNDS = 3;
const ENOUGH_SECONDS = 1.5;

/** Times each row three times, or less often if it is slow. `pick` chooses among its times. One that fails has NaN. */
export async function timeRows<Stand>(
  calls: Readonly<Record<string, Call<Stand>>>,
  rows: readonly string[],
  stand: Stand,
  pick: (seconds: number[]) => number,
): Promise<number[]> {
  const picked: number[] = [];
  for (const [row, call] of Object.entries(calls).filter(([name]) => rows.includes(name))) {
    const seconds: number[] = [];
    try {
      while (seconds.length < ROUNDS && seconds.reduce((sum, one) => sum + one, 0) < ENOUGH_SECONDS)
        seconds.push(await call(stand, seconds.length));
      picked.push(pick(seconds));
    } catch (error) {
      // The other rows are still worth their minutes.
      console.error(`${row}: ${messageOf(error)}`);
      picked.push(Number.NaN);
    }
  }
  return picked;
}

/** For a server, whose later answers may come from its memory of the first. */
export const slowest = (seconds: number[]): number => Math.max(...seconds);

/** A fast call that answers nothing proves nothing. */
export function requireIn(answer: string, expected: string | RegExp, question: string): void {
  if (typeof expected === 'string' ? answer.includes(expected) : expected.test(answer)) return;
  throw new Error(`The answer to ${question} lacks ${expected}: ${answer.slice(0, 500)}`);
}

/** Words of these ranks in the history's vocabulary, and of later ones in each round. */
export function wordsOf({ truth }: Sized, round: number, ...ranks: number[]): string {
  return ranks.map((rank) => truth.vocabulary[rank + round * ranks.length]).join(' ');
}

/** The session that is ten times as long at ten times the size. */
export const longSession = ({ truth }: Sized): string => `claude:${truth.longest.claude}`;

/** The history's last four weeks. */
export const LAST_MONTH = '2026-08-04';
