import { expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { forgetIn, onDisk, say, tamper } from '../../support/archive-probes.js';
import { rebuild, results, segmentNumbers, termCounts } from '../../support/index-probes.js';
import { newWorld } from '../../support/world.js';

const QUERIES = ['pool', '"pool load"', 'po*', 'heron OR load', 'zqfirst', 'zq*', 'zqfirts'];
/** Enough that the dead documents of these tests are too few to be sifted out by a run. */
const BALLAST = `pool load ${'filler '.repeat(2000)}`;

/** The bytes that stand uncompressed in the file for a session's rows. */
const entryIds = async (world, id) =>
  (await world.rows(`SELECT entry_id FROM entries WHERE session_id = '${id}'`)).flat();

/** The index holds what one built from the remaining rows does, and not a word or a position more. */
async function expectAsRebuilt(world) {
  const [terms, found] = [await termCounts(world), await results(world, QUERIES)];
  expect(found[0].total).toBeGreaterThan(0);
  const balance = 'SELECT (SELECT sum(characters) FROM _etl.segments) - sum(characters) FROM _etl.indexed';
  expect(await world.rows(balance)).toEqual([[0]]);
  await rebuild(world);
  expect(terms).toEqual(await termCounts(world));
  expect(found).toEqual(await results(world, QUERIES));
}

test('a session that changed over several runs leaves no word, key or row, in any segment that ever held it', async () => {
  const world = newWorld();
  const words = ['zqfirst', 'zxsecond', 'zwthird'];
  const left = [];
  for (const [night, word] of words.entries()) {
    // Its one output is replaced each night, so only dead documents and dead rows have the earlier ones.
    const step = s.live(s.terminal('c', 'cat pool', { exitCode: 0, output: `pool ${word}` }));
    world.junie('secret', [s.prompt('p', 'pool load'), step], s.T0 + night * 1000);
    say(world, `night${night}`, BALLAST, `heron ${night}`);
    await world.run();
    left.push(word, ...(await entryIds(world, 'junie:secret')));
  }
  say(world, 'later', 'a pool load that is left alone');
  await world.run();
  const untouched = 'SELECT hex(block) FROM _etl.postings WHERE segment = 4';
  const before = await world.rows(untouched);
  expect(left.filter((text) => onDisk(world, text))).toEqual(left);

  await forgetIn(world, 'junie:secret');
  expect(left.filter((text) => onDisk(world, text))).toEqual([]);
  expect([await segmentNumbers(world), await world.rows(untouched)]).toEqual([[1, 2, 3, 4], before]);
  await expectAsRebuilt(world);
});

test('a segment that is written again is searched in its place, before later ones', async () => {
  const world = newWorld();
  say(world, 'secret', 'zqfirst pool');
  say(world, 'early', 'pool load', BALLAST);
  await world.run();
  say(world, 'late', 'load pool load');
  await world.run();
  await forgetIn(world, 'junie:secret');
  expect((await world.rows('SELECT segment FROM _etl.postings')).flat()).toEqual([2, 1]);
  await expectAsRebuilt(world);
});

test('a session that spans segments leaves them all, and its neighbours stay', async () => {
  const world = newWorld();
  const printed = (n) => s.live(s.terminal(`c${n}`, 'cat', { output: `${'a '.repeat(500_000)}zqfirst${n}` }));
  say(world, 'a-before', 'pool load');
  world.junie('large', [0, 1, 2, 3, 4, 5, 6].map(printed));
  say(world, 'z-after', 'heron pool');
  await world.run();
  expect([await segmentNumbers(world), onDisk(world, 'zqfirst')]).toEqual([[1, 2], true]);
  await forgetIn(world, 'junie:large');
  expect([await segmentNumbers(world), onDisk(world, 'zqfirst')]).toEqual([[1, 2], false]);
  await expectAsRebuilt(world);
});

test('an index that has lost words is built again, not sifted', async () => {
  const world = newWorld();
  say(world, 'secret', 'zqfirst pool');
  say(world, 'other', 'pool load');
  await world.run();
  await tamper(world, "UPDATE _etl.postings SET block = ''");
  await forgetIn(world, 'junie:secret');
  expect(onDisk(world, 'zqfirst')).toBe(false);
  await expectAsRebuilt(world);
});
