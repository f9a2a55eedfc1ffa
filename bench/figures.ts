import type { Timing } from './subject.js';

export type Figure = readonly [what: string, measured: number, limit: number];

export const median = (numbers: readonly number[]): number =>
  numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? 0;

/** Runs the two in turn, so that a busy moment slows both. */
export function compare(rounds: number, ours: () => Timing, baseline: () => Timing): { ratio: number; mib: number } {
  const pairs = Array.from({ length: rounds }, () => [ours(), baseline()] as const);
  return { ratio: median(pairs.map(([a, b]) => a.seconds / b.seconds)), mib: median(pairs.map(([a]) => a.mib)) };
}
