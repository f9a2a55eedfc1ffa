// The commands that take longest. The table and `upkeep` both want them, so each is run once for a history.
import { copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { remembered } from '../../query/remembered.js';
import type { Counts, Subject, Timing } from '../subject.js';
import { type History, total } from './make-history.js';

function wholeOf({ truth, addedPrompts }: Subject<History>): Counts {
  return total([...Object.values(truth.counts), { prompts: addedPrompts }]);
}

/** The history's own archive stays as it is. */
function onAnotherArchive(history: Subject<History>, work: (path: string) => Timing): Timing {
  loadHistory(history);
  const folder = join(history.dir, 'other');
  const path = join(folder, 'history.duckdb');
  mkdirSync(folder, { mode: 0o700 });
  try {
    return history.with({ DEJA_ETL_DB: path }, () => work(path));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const loadHistory = remembered((history: Subject<History>): Timing => {
  const timing = history.firstRun();
  history.checkCounts(wholeOf(history));
  return timing;
});

export const importAll = remembered(
  (history: Subject<History>): Timing =>
    onAnotherArchive(history, () => {
      const timing = history.command(['import', history.db]);
      history.checkCounts(wholeOf(history));
      return timing;
    }),
);

export const forgetOne = remembered(
  (history: Subject<History>): Timing =>
    onAnotherArchive(history, (path) => {
      copyFileSync(history.db, path);
      const timing = history.command(['forget', 'junie:commit-0', '--yes']);
      history.checkCounts({ sessions: Number(wholeOf(history).sessions) - 1 });
      return timing;
    }),
);
