import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { Snapshot } from '../../../sinks/duckdb/publish/snapshot.js';
import { forgetIn, say } from '../../support/archive-probes.js';
import { attached } from '../../support/attached.js';
import { newWorld } from '../../support/world.js';

const noise = (seed, bytes) => createHash('shake256', { outputLength: bytes }).update(seed).digest('base64');
const printed = (id, output) => s.live(s.terminal(id, 'cat data', { exitCode: 0, output }));

test('after many nights the archive is not much larger than a fresh load of the same history', async () => {
  const world = newWorld();
  for (let night = 0; night < 4; night++) {
    // The same steps are revised each night, which leaves their old rows dead.
    const outputs = ['a', 'b', 'c'].map((id) => printed(id, noise(`${id}${night}`, 700_000)));
    world.junie('one', [s.prompt('p', 'go'), ...outputs], s.T0 + night * 1000);
    await world.run();
  }
  await world.run({ db: world.path('fresh.duckdb') });
  expect(statSync(world.db).size).toBeLessThan(1.5 * statSync(world.path('fresh.duckdb')).size);
});

test('very large outputs get row groups of their own, which later nights and a purge leave apart', async () => {
  const world = newWorld();
  const groups = async () =>
    (
      await world.rows(`SELECT sum(count) FROM pragma_storage_info('_etl.steps')
        WHERE column_name = 'place' AND segment_type = 'INTEGER' GROUP BY row_group_id ORDER BY row_group_id`)
    ).flat();
  world.junie(
    'fat',
    Array.from({ length: 20 }, (_, n) => printed(`t${n}`, '.'.repeat(1_000_000))),
  );
  await world.run();
  expect(await groups()).toEqual([16, 4]);
  say(world, 'small', 'hello');
  await world.run();
  await forgetIn(world, 'junie:small');
  expect(await groups()).toEqual([16, 4]);
});

test('a copy of more steps than one connection takes has them all, in order and in full row groups', async () => {
  const world = newWorld();
  const snapshot = await Snapshot.stage(null, world.path('staging'), '96MB');
  await snapshot.db.script(`
    CREATE SCHEMA _etl; CREATE TABLE _etl.meta (key VARCHAR, value VARCHAR);
    CREATE TABLE _etl.steps AS SELECT range AS place, 1.0::DOUBLE AS revision_size FROM range(150000);
    DELETE FROM _etl.steps WHERE place % 7 = 0`);
  await snapshot.publish(world.path('copy.duckdb'), 0);
  const copied = await attached(world.path('copy.duckdb'), (db) =>
    db.row(`
      SELECT list(place ORDER BY rowid) = list_filter(range(150000), lambda n: n % 7 <> 0) AS in_order,
        (SELECT count(DISTINCT row_group_id) FROM pragma_storage_info('_etl.steps')) AS groups
      FROM _etl.steps`),
  );
  expect(copied).toEqual({ in_order: true, groups: Math.ceil((150_000 * 6) / 7 / 2048) });
});
