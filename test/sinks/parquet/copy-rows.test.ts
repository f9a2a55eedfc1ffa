import { expect, onTestFinished, test } from 'vitest';
import { Database, sqlString } from '../../../sinks/duckdb/engine.js';
import { copyRows } from '../../../sinks/parquet/copy-rows.js';
import { newWorld } from '../../support/world.js';

test('rows that do not fit the first memory limit are written all the same', async () => {
  const world = newWorld();
  const db = await Database.open(':memory:', { temp_directory: world.path('spill') });
  onTestFinished(() => db.close());
  const limit = (): Promise<unknown> => db.row("SELECT current_setting('memory_limit')");
  const copy = (rows: number): string =>
    `COPY (SELECT repeat('x', 1_000_000) || range FROM range(${rows})) TO ${sqlString(world.path('out.parquet'))}`;

  expect(await copyRows(db, copy(1))).toBe(1);
  const first = await limit();
  expect(await copyRows(db, copy(70))).toBe(70);
  expect(await limit()).not.toEqual(first);
});
