import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { median } from '../figures.js';
import { WRITERS } from '../history/writers.js';
import { type Call, type Group, timeRows } from './group.js';

const firstLoad =
  (source: string): Call =>
  (history) => {
    const folder = join(history.dir, 'alone');
    return history.with({ DEJA_ETL_DB: join(folder, 'history.duckdb') }, () => {
      const { seconds } = history.command(['run', '--source', source]);
      history.checkCounts(history.truth.counts[source] ?? {});
      rmSync(folder, { recursive: true });
      return seconds;
    });
  };

const CALLS = Object.fromEntries(Object.keys(WRITERS).map((source) => [source, firstLoad(source)]));

export const loads: Group = {
  name: 'First loads',
  rows: Object.keys(CALLS),
  isQuick: () => false,
  time: (history, rows) => timeRows(CALLS, rows, history, median),
};
