// No unit can stop the others, wherever it fails.
import { expect, test, vi } from 'vitest';
import { loadSettings } from '../../library/settings/settings.js';
import { reviseArchive } from '../../library/write/revise.js';
import { asWriter } from '../../library/write/writing.js';
import { ENTRY_WEIGHT, MAX_WEIGHT } from '../../pipeline/memory.js';
import { planRun } from '../../pipeline/plan.js';
import { loadUnits } from '../../pipeline/run.js';
import { NO_INTAKE } from '../../sinks/duckdb/write/revised.js';
import { discoverEach } from '../../sources/io/discovery.js';
import { MemoryArchive } from '../support/memory-archive.js';
import { newWorld } from '../support/world.js';

const said = (text, more = {}) => ({ step: text, ordinal: 0, items: [{ kind: 'prompt', text }], ...more });
const batch = (name, ...updates) => ({ sessionId: `junie:${name}`, updates });
const unit = (name, read, state = '') => ({ root: '/', path: `/${name}`, state, size: 0, read });
const sound = (name, session = name) => unit(name, () => [batch(session, said(name))]);
const sourceOf = (...found) => ({ name: 'junie', readerVersion: 1, discover: async () => found });
const deeper = () => 1 + deeper();

/** Loads these units into a real archive, and gives the problems. */
async function load(world, ...found) {
  const settings = await loadSettings({ db: world.db, config: world.config });
  let problems = [];
  await asWriter(settings, { command: 'run' }, (job) =>
    reviseArchive(world.db, job, async (writer) => {
      const { due } = planRun([{ source: sourceOf(), found }], job.units, false);
      ({ problems } = await loadUnits(due, writer, job));
      return NO_INTAKE;
    }),
  );
  return problems.map(({ path, code, detail }) => `${path} ${code}: ${detail}`);
}

/** Each gives a batch for the session of its own name. */
const FAULTS = {
  reader: () => JSON.parse('{"password": hunter2}'),
  stack: deeper,
  string: () => 'x'.repeat(2 ** 30),
  fold: () => batch('fold', said('odd', { items: null })),
  stage: () => batch('stage', said('odd', { items: [{ kind: 'prompt', text: 5 }] })),
  merge: () => ({ ...batch('merge', said('odd')), repeats: [], facts: { twin: { value: 'junie:other', rank: null } } }),
  keys: () => batch('keys', said('odd', { slot: 'a' }), said('odd', { slot: 'b' })),
  row: () => batch('row', said('odd', { ordinal: Number.NaN, time: Number.NaN })),
  weight: () => {
    const text = 'x'.repeat(2 ** 20);
    const items = Array.from({ length: MAX_WEIGHT / text.length + 1 }, () => ({ kind: 'answer', text }));
    return batch('weight', said('odd', { items }));
  },
};

test('a unit that fails anywhere is a problem, keeps what was archived, and waits until it changes', async () => {
  const world = newWorld();
  const names = Object.keys(FAULTS);
  const twin = { twin: { value: 'junie:other', rank: [0] } };
  const archived = (name) => [{ ...batch(name, said(name)), facts: name === 'merge' ? twin : {} }];
  await load(world, ...names.map((name) => unit(name, () => archived(name))));
  const failing = names.map((name) =>
    unit(
      name,
      function* () {
        yield batch(name, said('half'));
        yield FAULTS[name]();
      },
      'grown',
    ),
  );
  const problems = await load(world, sound('first'), ...failing, sound('sibling', 'row'), sound('last'));
  const failed = (name, cause) => `/${name} unit-failed: deja-etl failed on it (${cause})`;
  expect(problems).toEqual([
    failed('reader', 'SyntaxError'),
    failed('stack', 'Maximum call stack size exceeded'),
    failed('string', 'Invalid string length'),
    failed('fold', 'TypeError'),
    failed('stage', 'TypeError'),
    failed('merge', 'TypeError'),
    failed('keys', 'Error'),
    failed('row', 'TypeError'),
    expect.stringMatching(/^\/weight unit-too-large: it holds more than the limit of \d+ million characters$/),
  ]);
  const texts = async () => (await world.rows('SELECT text FROM entries WHERE NOT removed_at_source')).flat().sort();
  const kept = [...names, 'first', 'sibling', 'last'].sort();
  expect(await texts()).toEqual(kept);

  expect(await load(world, ...failing)).toEqual([]);
  expect(await world.rows('SELECT count(*)::INTEGER FROM problems')).toEqual([[names.length]]);
  await load(world, ...names.map((name) => unit(name, () => archived(name), 'mended')));
  expect([await texts(), await world.rows('FROM problems')]).toEqual([kept, []]);
});

test('a session whose id is not valid Unicode is found again', async () => {
  const world = newWorld();
  const odd = (text) => unit('odd', () => [batch('\ud800', said('one'), said(text))], text);
  expect([await load(world, odd('two')), await load(world, odd('three'))]).toEqual([[], []]);
  expect(await world.rows('SELECT text FROM entries ORDER BY text')).toEqual([['one'], ['three'], ['two']]);
});

test('a part that throws costs only itself', async () => {
  async function* parts() {
    yield { name: 'bad', state: '', read: deeper };
    yield { name: 'good', state: '', read: sound('good').read };
  }
  const source = sourceOf({ ...unit('store', () => []), parts });
  const archive = new MemoryArchive();
  await archive.run(source, []);
  expect([archive.texts, archive.damage]).toEqual([['good'], ['store unit-failed']]);
  expect((await archive.run(source, [])).read).toBe(0);
});

test('an archived session that is past the limit is not loaded', async () => {
  const archive = new MemoryArchive();
  await archive.run(sourceOf(sound('old', 'big')), []);
  const { entries, ...head } = archive.sessions.get('junie:big');
  const big = { ...head, entries: Array(Math.ceil(MAX_WEIGHT / ENTRY_WEIGHT)).fill(entries[0]) };
  archive.sessions.set(big.id, big);
  const loaded = vi.spyOn(archive, 'load');
  await archive.run(sourceOf(sound('more', 'big'), sound('small')), []);
  expect([archive.damage, loaded.mock.calls.flat(2)]).toEqual([['more unit-too-large'], ['junie:small']]);
});

test.each(['load', 'save'])('a failure of the archive to %s stops the run', async (method) => {
  const archive = new MemoryArchive();
  vi.spyOn(archive, method).mockRejectedValue(new Error('No space left on device'));
  await expect(archive.run(sourceOf(sound('one')), [])).rejects.toThrow('No space left');
});

test('a root whose discovery throws is a problem on every run, and the other roots are listed together', async () => {
  const discover = async (roots) => (roots.includes('/bad') ? deeper() : [sound(roots.join('+').replaceAll('/', ''))]);
  const source = { ...sourceOf(), discover: (roots) => discoverEach(roots, discover) };
  const archive = new MemoryArchive();
  await archive.run(source, ['/a', '/bad', '/b']);
  expect([archive.texts, archive.damage]).toEqual([['a+b'], ['bad unit-failed']]);
  expect((await archive.run(source, ['/bad'])).problems).toHaveLength(1);
});
