import { beforeAll, expect, test } from 'vitest';
import { commandEnding } from '../../../display/entry-label.js';
import { type Archive, openArchive } from '../../../library/archive/archive.js';
import { withParquetViews } from '../../../library/archive/export-views.js';
import { outcomeOf } from '../../../pipeline/outcome.js';
import { commandRecord } from '../../../query/commands/command-record.js';
import { parseFilter } from '../../../query/filter.js';
import { edited, ran, useHistory } from '../../support/history.js';

const ERROR = 'loader: cannot bind the symbol `inflateInit2_`';
const ENDINGS = [
  ['clean', 'COMPLETED', 0, 'passed'],
  ['silent', 'COMPLETED', null, 'passed'],
  ['code', 'COMPLETED', 2, 'failed'],
  ['status', 'FAILED', null, 'failed'],
  ['torn', 'FAILED', 0, 'failed'],
  ['running', 'IN_PROGRESS', null, 'unknown'],
] as const;

const history = useHistory(
  Object.fromEntries(
    ENDINGS.map(([name, status, exitCode]) => [
      `${name}@/src/${name}`,
      ['build', ran('make dist', exitCode, ERROR, { status }), edited('Makefile'), ran('make dist')],
    ]),
  ),
);

let archive: Archive;
beforeAll(async () => {
  archive = await openArchive(history.world.db);
  return archive.close;
});

test.each(ENDINGS)('the view, stats, how, fix and the hooks agree on "%s"', async (project, _, exitCode, outcome) => {
  const [row] = await archive.sql('SELECT outcome, status FROM commands WHERE seq = 1 AND project = $1', [project]);
  expect([row.outcome, outcomeOf({ status: row.status, exitCode })]).toEqual([outcome, outcome]);
  const failed = Number(outcome === 'failed');
  expect((await archive.stats({ project })).total.failed_commands).toBe(failed);
  const worked = outcome === 'passed' ? 2 : 1;
  expect((await archive.how('make', { project })).commands).toMatchObject([{ failed, worked }]);
  const record = await commandRecord(history.db, 'make dist', `/src/${project}`, parseFilter({ project }));
  expect(record?.failures ?? 0).toBe(failed);
  if (failed) expect((await archive.fix(ERROR, { project })).fixes).toMatchObject([{ outcome: 'passed' }]);
});

test('a Parquet folder has the same outcomes', async () => {
  const folder = history.world.path('lake');
  expect((await history.world.run({ export: folder })).export_error).toBeNull();
  await withParquetViews(folder, async (views) => {
    const { batches } = await views.streamSql('SELECT project, outcome FROM commands WHERE seq = 1');
    const rows = [];
    for await (const batch of batches) rows.push(...batch);
    expect(rows.sort()).toEqual(ENDINGS.map(([name, , , outcome]) => [name, outcome]).sort());
    expect((await views.stats({ project: 'torn' })).total.failed_commands).toBe(1);
  });
});

test('a transcript does not pass off a failure with exit code 0 as a success', () => {
  expect([
    commandEnding({ exit_code: 0, status: 'failed', outcome: 'failed' }),
    commandEnding({ exit_code: 0, status: 'completed', outcome: 'passed' }),
  ]).toEqual(['→ failed, though with exit 0', '→ exit 0']);
});
