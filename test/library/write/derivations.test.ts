import { expect, test } from 'vitest';
import { diagnose } from '../../../library/checks/doctor.js';
import { loadSettings } from '../../../library/settings/settings.js';
import type { Derivation } from '../../../library/write/derivations.js';
import { reviseArchive } from '../../../library/write/revise.js';
import { asWriter } from '../../../library/write/writing.js';
import { NO_INTAKE } from '../../../sinks/duckdb/write/revised.js';
import { hits, say, tamper } from '../../support/archive-probes.js';
import { newWorld } from '../../support/world.js';

async function archived() {
  const world = newWorld();
  say(world, 'a', 'walrus');
  say(world, 'b', 'otter');
  await world.run();
  return world;
}

const outdate = (world, ...keys) =>
  tamper(world, `UPDATE _etl.meta SET value = 'other' WHERE key IN ('${keys.join("', '")}')`);

test('a new comment does not make an archive older, and the next run writes it', async () => {
  const world = await archived();
  await outdate(world, 'comments_version');
  await tamper(world, "COMMENT ON VIEW edits IS 'out of date'");
  expect((await diagnose({ db: world.db, config: world.config }, String)).archive.state).toBe('current');
  expect(await world.run()).toMatchObject({ units_read: 0, run_id: expect.any(String) });
  expect(await world.rows("SELECT comment FROM duckdb_views() WHERE view_name = 'edits'")).toEqual([
    [expect.stringContaining('A row per file')],
  ]);
  expect((await world.run()).run_id).toBeNull();
});

test('stale derivations mend each stored session in one pass, which also fills the index', async () => {
  const world = await archived();
  await outdate(world, 'rules_id', 'prices_version', 'index_version');
  const seen = [];
  const watched = (one: Derivation): Derivation => ({
    ...one,
    revise: one.revise && ((session) => seen.push(`${session.id} ${one.key}`) && one.revise(session)),
    async update(writer, all) {
      if (one.key === 'index_version') seen.push(`index left to build: ${await writer.index.restart()}`);
      await one.update?.(writer, all);
    },
  });
  await asWriter(await loadSettings(world), { command: 'run' }, (job) =>
    reviseArchive(world.db, { ...job, derivations: job.derivations.map(watched) }, async () => NO_INTAKE),
  );
  expect(seen).toEqual([
    'junie:a rules_id',
    'junie:a prices_version',
    'junie:b rules_id',
    'junie:b prices_version',
    'index left to build: false',
  ]);
  expect([await hits(world, 'walrus'), await hits(world, 'otter')]).toEqual([['junie:a'], ['junie:b']]);
  expect((await world.run()).run_id).toBeNull();
});
