import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import * as s from '../../fixtures/stores.js';
import { openArchive } from '../../library/archive/archive.js';
import { INDEX_LIMITS } from '../../search/index/index-writer.js';
import { rebuild, results, segmentNumbers } from '../support/index-probes.js';
import { newWorld, World } from '../support/world.js';

const WORDS = ['pool', 'pools', 'maxPool', 'load', 'timeout', 'kafka', '缓存', 'db/Pool.kt'];
const QUERIES = [...WORDS, 'pool load timeout kafka', '"pool load"', 'po*', 'pool NOT kafka', 'kafak'];

const segments = async (world) => (await world.rows('SELECT count(*) FROM _etl.segments'))[0][0];

test('an index that grew night by night gives what a rebuilt one gives', async () => {
  const text = fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 6 }).map((words) => words.join(' '));
  const step = fc.record({ session: fc.nat(4), id: fc.nat(3), text, output: fc.option(text) });
  const nights = fc.array(fc.array(step, { minLength: 1, maxLength: 5 }), { minLength: 2, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(nights, async (history) => {
      const world = new World();
      try {
        const logs = [[], [], [], [], []];
        for (const night of history) {
          for (const { session, id, text, output } of night) {
            logs[session].push(output ? s.live(s.terminal(`c${id}`, text, { output })) : s.prompt(`p${id}`, text));
            world.junie(`s${session}`, logs[session]);
          }
          await world.run();
        }
        const incremental = await results(world, QUERIES);
        expect(incremental.some(({ total }) => total > 0)).toBe(true);
        await rebuild(world);
        expect(await results(world, QUERIES)).toEqual(incremental);
      } finally {
        world.dispose();
      }
    }),
    { numRuns: 6 },
  );
});

test('the small segments of many nights are joined', async () => {
  expect(INDEX_LIMITS.smallSegments).toBe(16);
  const limit = vi.spyOn(INDEX_LIMITS, 'smallSegments', 'get').mockReturnValue(3);
  onTestFinished(() => limit.mockRestore());
  const world = newWorld();
  for (let night = 1; night <= 4; night++) {
    if (night === 4) expect(await segments(world)).toBe(3);
    world.junie(`s${night}`, [s.prompt('p', `pool night${night}`)]);
    await world.run();
  }
  expect(await segments(world)).toBe(1);
  expect((await results(world, ['pool', 'night1', 'night4'])).map(({ total }) => total)).toEqual([4, 1, 1]);
});

test('a session too large for one segment is found on both sides of the cut', async () => {
  const world = newWorld();
  const output = 'a '.repeat(500_000);
  const commands = Array.from({ length: 7 }, (_, n) =>
    s.live(s.terminal(`c${n}`, `step${n}`, { output: `${output}end${n}` })),
  );
  world.junie('large', commands);
  await world.run();
  expect(await segments(world)).toBe(2);
  const [{ hits }] = await results(world, ['end0 end6']);
  expect(hits[0].partial).toBe(false);
  expect(hits[0].matches.map(({ seq, snippet }) => [seq, snippet.split(' ').at(-1)])).toEqual([
    [0, 'end0'],
    [6, 'end6'],
  ]);

  // Joining small segments must not index it again, though its second segment is short.
  expect(await world.rows('SELECT is_small FROM _etl.segments')).toEqual([[false], [false]]);
  // When it grows, its old segments are dropped, and the index is not built a second time.
  world.junie('large', [...commands, s.prompt('p', 'more')]);
  await world.run();
  expect(await segmentNumbers(world)).toEqual([3, 4]);
});

test('with more sessions than the shortlist, the best passage still wins, and a high limit gets every snippet', async () => {
  const world = newWorld();
  for (let n = 0; n < 120; n++) world.junie(`s${n}`, [s.prompt('p', `pool ${'and '.repeat(20 + n)} load`)]);
  world.junie('near', [s.prompt('p', `${'and '.repeat(23)} pool load`)]);
  for (let n = 0; n < 120; n++) world.junie(`other${n}`, [s.prompt('p', 'nothing')]);
  await world.run();
  const archive = await openArchive(world.db);
  const [few, all] = [await archive.search('pool load'), await archive.search('pool load', { limit: 200 })];
  await archive.close();
  expect([few.total, few.hits[0].session_id]).toEqual([121, 'junie:near']);
  expect(all.hits.slice(0, 10)).toEqual(few.hits);
  expect(all.hits.filter((hit) => hit.matches.length === 1)).toHaveLength(121);
});
