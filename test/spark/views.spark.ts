import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { ENTRY_VIEWS } from '../../sinks/duckdb/schema/views.js';
import { TABLES } from '../../sinks/parquet/layout.js';
import { asFirstRelease } from '../sinks/parquet/lake.js';
import { exportTeam } from '../sinks/parquet/team.js';
import { newWorld } from '../support/world.js';

const VIEWS = [...TABLES, ...ENTRY_VIEWS.map(({ name }) => name)];
const SETTINGS = ['spark.ui.enabled=false', 'spark.sql.shuffle.partitions=2', 'spark.sql.session.timeZone=UTC'];

/** Rows in one order, and their columns too. */
function rowsOf(jsonLines: string): string[] {
  const lines = jsonLines.split('\n').filter(Boolean);
  return lines.map((line) => JSON.stringify(Object.entries(JSON.parse(line)).sort())).sort();
}

test('docs/spark-views.sql gives the rows of sql --parquet', async () => {
  const world = newWorld();
  const folder = world.path('lake');
  const [first, second] = await exportTeam(folder);
  first.dispose();
  await asFirstRelease(folder, '010');
  // Columns that are all NULL must merge with those that are not.
  expect(await second.call(['export', folder, '--no-content'])).toMatchObject({ stderr: '', status: 0 });
  second.dispose();
  world.write('lake/entries/archive=9/month=2026-09/data (conflicted copy).parquet', 'left by a sync tool');

  const dumps = VIEWS.map(
    (view) =>
      `INSERT OVERWRITE DIRECTORY '${world.path(`rows/${view}`)}' USING json OPTIONS (ignoreNullFields false) SELECT * FROM ${view};`,
  );
  const local = ['--master', 'local[2]', ...SETTINGS.flatMap((setting) => ['--conf', setting])];
  execFileSync(
    'spark-sql',
    [...local, '--define', `export=${folder}`, '-i', resolve('docs/spark-views.sql'), '-e', dumps.join('\n')],
    {
      cwd: world.dir,
      env: { ...process.env, SPARK_LOCAL_IP: '127.0.0.1' },
      stdio: 'pipe',
    },
  );

  for (const view of VIEWS) {
    const parts = readdirSync(world.path(`rows/${view}`)).filter((name) => name.endsWith('.json'));
    const ours = rowsOf((await world.call(['sql', '--parquet', folder, '--format', 'jsonl', `FROM ${view}`])).stdout);
    expect(ours.length, view).toBeGreaterThan(0);
    expect(rowsOf(parts.map((part) => world.read(`rows/${view}/${part}`)).join('')), view).toEqual(ours);
  }
});
