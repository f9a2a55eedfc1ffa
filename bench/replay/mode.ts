import { basename } from 'node:path';
import { Subject } from '../subject.js';
import { countsOf, describe, figuresOf } from './figures.js';
import { readHistory } from './history.js';
import { makeHabitStore } from './make-history.js';
import { type ReplayedSession, replay } from './replay.js';

/** Replays these archives, or else a synthetic one. The targets are for all of them together. */
export async function replayMode(archives: readonly string[]): Promise<ReturnType<typeof figuresOf>> {
  if (archives.length === 0) {
    using subject = new Subject(makeHabitStore);
    subject.firstRun();
    return await replayMode([subject.db]);
  }
  const histories: ReplayedSession[][] = [];
  const print = (name: string, some: readonly ReplayedSession[][]): void =>
    console.log([name, ...describe(countsOf(some))].join('\n  '));
  for (const path of archives) {
    histories.push(await replay(path, await readHistory(path)));
    print(basename(path), histories.slice(-1));
  }
  if (archives.length > 1) print('together', histories);
  return figuresOf(countsOf(histories));
}
