import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadSettings } from '../../../library/settings/settings.js';
import { reviseArchive } from '../../../library/write/revise.js';
import { asWriter } from '../../../library/write/writing.js';
import { planRun } from '../../../pipeline/plan.js';
import { loadUnits } from '../../../pipeline/run.js';
import { MIGRATIONS } from '../../../sinks/duckdb/schema/migrations.js';
import { NO_INTAKE } from '../../../sinks/duckdb/write/revised.js';
import { claims } from '../../../sources/decoders/claim.js';
import { forgetIn, hits, importInto, onDisk, tamper } from '../../support/archive-probes.js';
import { rebuild, termCounts } from '../../support/index-probes.js';
import { newWorld } from '../../support/world.js';

/** A session in which each word is a prompt and a model call, which any other session with that word shares. */
function session(name, createdAt, words, { inherited = [], doneBy, ...facts } = {}) {
  const updates = words.split(' ').flatMap((word, ordinal) =>
    [
      { kind: 'prompt', text: word },
      { kind: 'usage', usage: { model: 'm', costUsd: 1 } },
    ].map((item) => {
      const step = `${item.kind} ${word}`;
      const evidence = inherited.includes(word) && { inherited: true, doneBy };
      return { step, origin: step, ...evidence, ordinal, time: 1000 + ordinal, items: [item] };
    }),
  );
  return {
    sessionId: `junie:${name}`,
    updates,
    facts: claims([0], { createdAt, projectDir: `/src/${name}`, ...facts }),
  };
}

async function load(world, ...batches) {
  const found = batches.map((batch) => ({
    root: '/',
    path: `/${batch.sessionId}`,
    state: '',
    size: 0,
    read: () => [batch],
  }));
  const { due } = planRun([{ source: { name: 'junie', readerVersion: 1 }, found }], [], true);
  const settings = await loadSettings({ db: world.db, config: world.config });
  return asWriter(settings, { command: 'run' }, (job) =>
    reviseArchive(world.db, job, (writer) => loadUnits(due, writer, job).then(() => NO_INTAKE)),
  );
}

const shown = async (world) =>
  (
    await world.rows("SELECT substr(session_id, 7) || ' ' || seq || ' ' || turn || ' ' || text FROM entries ORDER BY 1")
  ).flat();
const stored = async (world) =>
  JSON.stringify(await world.rows('FROM _etl.steps JOIN _etl.sessions USING (session_no)'));

const parent = session('parent', 1, 'walrus otter', { title: 'About the walrus' });
const fork = session('fork', 2, 'walrus otter heron', { title: 'About the walrus, again' });
const grandchild = session('child', 3, 'walrus otter heron ibis');

test('copied work counts once, in the session that did it, in whatever order and runs it is read', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.shuffledSubarray([parent, fork, grandchild], { minLength: 3 }),
      fc.integer({ min: 1, max: 2 }),
      async (order, cut) => {
        const world = newWorld();
        await load(world, ...order.slice(0, cut));
        await load(world, ...order.slice(cut));
        expect(await shown(world)).toEqual([
          'child 0 1 ibis',
          'fork 0 1 heron',
          'parent 0 1 walrus',
          'parent 1 2 otter',
        ]);
        expect(await world.rows('SELECT sum(cost_usd) FROM usage')).toEqual([[4]]);
        expect(await world.rows('SELECT native_id, forked_from, opening FROM sessions ORDER BY 1')).toEqual([
          ['child', 'junie:fork', 'ibis'],
          ['fork', 'junie:parent', 'heron'],
          ['parent', null, 'walrus'],
        ]);
        expect(await hits(world, 'otter')).toEqual(['junie:parent']);
      },
    ),
    { numRuns: 4 },
  );
});

test("what was imported from another agent stands in until that agent's session comes, and goes with it", async () => {
  const world = newWorld();
  await load(world, session('import', 2, 'seal heron', { inherited: ['seal'], doneBy: 'other:parent' }));
  expect(await shown(world)).toEqual(['import 0 1 seal', 'import 1 2 heron']);
  await load(world, { ...session('parent', 1, 'seal'), sessionId: 'other:parent' });
  expect(await shown(world)).toEqual(['import 0 1 heron', 'parent 0 1 seal']);
  await forgetIn(world, 'other:parent');
  expect(await shown(world)).toEqual(['import 0 1 heron']);
  expect(await stored(world)).not.toContain('seal');
});

test('work that format 2 knew as imported by its parent alone stays a copy', async () => {
  const world = newWorld();
  await load(world, session('import', 2, 'seal heron', { inherited: ['seal'], forkedFrom: 'other:parent' }));
  const added = [...MIGRATIONS[2].matchAll(/ALTER TABLE (\S+) ADD COLUMN (\w+)/g)];
  const undo = added.map(([, table, column]) => `ALTER TABLE ${table} DROP COLUMN ${column};`).join('');
  await tamper(world, `${undo} UPDATE _etl.meta SET value = '2' WHERE key = 'format_version'`);
  await load(world, { ...session('parent', 1, 'seal'), sessionId: 'other:parent' });
  expect(await shown(world)).toEqual(['import 0 1 heron', 'parent 0 1 seal']);
});

test("a run's figures leave the copies out, and reading a fork again changes nothing", async () => {
  const world = newWorld();
  expect(await load(world, fork, parent)).toMatchObject({ sessions_added: 2, entries_added: 3 });
  expect(await load(world, fork)).toMatchObject({ sessions_changed: 0, entries_changed: 0 });
});

test('a copy stands in for work that was never archived, and the mark of a copy outweighs the times', async () => {
  const world = newWorld();
  await load(world, session('fork', 1, 'walrus heron', { inherited: ['walrus'] }));
  expect(await shown(world)).toEqual(['fork 0 1 walrus', 'fork 1 2 heron']);
  await load(world, session('parent', 2, 'walrus'));
  expect(await shown(world)).toEqual(['fork 0 1 heron', 'parent 0 1 walrus']);
});

test('the copies go with a forgotten session, and no later run or import brings them back', async () => {
  const [world, other] = [newWorld(), newWorld()];
  await load(world, parent, fork);
  await load(other, fork);
  await forgetIn(world, 'junie:parent');
  expect(onDisk(world, 'walrus')).toBe(false);
  await load(world, fork, grandchild);
  await importInto(world, other.db);
  await importInto(other, world.db);
  for (const one of [world, other]) {
    expect(await shown(one)).toEqual(['child 0 1 ibis', 'fork 0 1 heron']);
    expect(await stored(one)).not.toMatch(/walrus|otter/);
  }
});

test('forgetting a fork leaves its parent whole', async () => {
  const world = newWorld();
  await load(world, parent, fork);
  await forgetIn(world, 'junie:fork');
  await load(world, fork, parent);
  expect(await shown(world)).toEqual(['parent 0 1 walrus', 'parent 1 2 otter']);
});

test('the copies of excluded work stay out until the exclusion is lifted', async () => {
  const world = newWorld();
  world.configure({ exclude: ['parent'] });
  await load(world, fork, parent);
  expect([await shown(world), onDisk(world, 'walrus')]).toEqual([['fork 0 1 heron'], false]);
  world.configure({});
  await load(world, fork, parent);
  expect(await shown(world)).toEqual(['fork 0 1 heron', 'parent 0 1 walrus', 'parent 1 2 otter']);
});

test('an import gives copied work back to the session that did it', async () => {
  const [world, other] = [newWorld(), newWorld()];
  await load(world, fork);
  await load(other, parent);
  await importInto(world, other.db);
  expect(await shown(world)).toEqual(['fork 0 1 heron', 'parent 0 1 walrus', 'parent 1 2 otter']);
});

test('forgetting a session takes its words from the index, also those that a fork once showed as its own', async () => {
  const world = newWorld();
  await load(world, fork, session('other', 4, 'egret'.repeat(100)));
  await load(world, parent);
  await load(world, grandchild);
  expect((await termCounts(world)).size).toBeGreaterThan(5);
  await forgetIn(world, 'junie:parent');
  const terms = await termCounts(world);
  expect([...terms.keys()].map((key) => key.slice(0, 3)).sort()).toEqual(['egr', 'her', 'ibi']);
  expect(['walru', 'otter'].filter((word) => onDisk(world, word))).toEqual([]);
  await rebuild(world);
  expect(await termCounts(world)).toEqual(terms);
});

test('a fork that names its parent is stored and indexed once, also before that parent, and stands in without it', async () => {
  const named = { forkedFrom: 'junie:parent' };
  const marked = session('fork', 2, 'walrus otter heron', { ...named, inherited: ['walrus', 'otter'] });
  const unmarked = session('child', 3, 'walrus otter heron ibis', { forkedFrom: 'junie:fork' });
  const [together, apart, orphaned] = [newWorld(), newWorld(), newWorld()];
  await load(together, marked, parent, unmarked);
  for (const one of [parent, marked, unmarked]) await load(apart, one);
  for (const world of [together, apart]) {
    expect(await shown(world)).toEqual(['child 0 1 ibis', 'fork 0 1 heron', 'parent 0 1 walrus', 'parent 1 2 otter']);
    expect(await world.rows('SELECT max(index_no) FROM _etl.indexed')).toEqual([[3]]);
  }
  await load(orphaned, marked);
  expect(await shown(orphaned)).toEqual(['fork 0 1 walrus', 'fork 1 2 otter', 'fork 2 3 heron']);
});
