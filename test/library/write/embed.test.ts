import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { makeStateFolder, stateFile } from '../../../library/background/folder.js';
import { inSpareTurn } from '../../../library/background/pacing.js';
import { countPassages, embedArchive, removeVectors } from '../../../library/write/embed.js';
import { hashOf } from '../../../pipeline/hash.js';
import { quantized } from '../../../search/meaning/store/packing.js';
import { loadPassages } from '../../../search/meaning/store/read-vectors.js';
import { tryLock, withLock } from '../../../sinks/duckdb/publish/lock.js';
import { digest, forgetIn, importInto, say, texts } from '../../support/archive-probes.js';
import { bytesOnDisk, HashModel, hashVector, placesOf } from '../../support/vectors.js';
import { newWorld, type World } from '../../support/world.js';

const WALRUS = 'buy the walrus of Zanzibar';
const HERON = 'feed the heron at dawn';
const OTTER = 'teach the otter to swim';
const MANY = Array.from({ length: 40 }, (_, n) => `count the penguins of colony ${n}`);

/** The session `a` asks for the walrus, and `b` says the rest. */
async function loaded(...rest: string[]): Promise<World> {
  const world = newWorld();
  say(world, 'a', WALRUS);
  say(world, 'b', ...rest);
  await world.run();
  return world;
}

/** The texts that a new embedding asks the model for. */
async function embed(world: World, model = new HashModel()): Promise<string[]> {
  await embedArchive(world.db, model);
  return model.texts.toSorted();
}

const counts = (world: World, id = 'hash') => world.open((db) => countPassages(db, id));

/** Whether the vector of a text, and its key, are in some file. */
const traces = (world: World, text: string): boolean[] =>
  [quantized(hashVector(text)), Buffer.from(hashOf(text), 'hex')].map((bytes) => bytesOnDisk(world, bytes));

test('each text is embedded once, and with nothing new no model is loaded and nothing written', async () => {
  const world = await loaded(HERON, WALRUS);
  expect(await counts(world)).toEqual({ embedded: 0, waiting: 2 });
  expect(await embed(world)).toEqual([WALRUS, HERON]);
  expect(await placesOf(world, WALRUS)).toEqual(['a#0', 'b#1']);
  expect(await counts(world)).toEqual({ embedded: 3, waiting: 0 });

  const [before, idle] = [digest(world.db), new HashModel()];
  await embed(world, idle);
  expect(digest(world.db)).toBe(before);
  say(world, 'c', HERON);
  await world.run();
  await embed(world, idle);
  expect([idle.loads, await placesOf(world, HERON)]).toEqual([0, ['b#0', 'c#0']]);

  say(world, 'b', HERON, WALRUS, OTTER);
  await world.run();
  expect(await embed(world)).toEqual([OTTER]);
  expect(await embed(world, new HashModel('other'))).toEqual([WALRUS, HERON, OTTER]);
  expect(await counts(world)).toEqual({ embedded: 0, waiting: 3 });
});

test("bytes keep a vector's cosines, and a session's centroid follows from them", async () => {
  const world = await loaded(HERON, OTTER);
  await embed(world);
  const [query, heron, otter] = [WALRUS, HERON, OTTER].map(hashVector);
  const dot = (vector: Float32Array) => vector.reduce((sum, value, n) => sum + value * query[n], 0);
  const sum = heron.map((value, n) => value + otter[n]);
  const { sessionNos, firstPassages, meanLengths, cosines } = await world.open((db) => loadPassages(db, 'hash'));
  const b = firstPassages.findIndex((first, n) => firstPassages[n + 1] === first + 2);
  const [first, second] = cosines(query).subarray(firstPassages[b]);
  expect([first, second]).toEqual([expect.closeTo(dot(heron), 2), expect.closeTo(dot(otter), 2)]);
  expect((first + second) / 2 / meanLengths[b]).toBeCloseTo(dot(sum) / Math.hypot(...sum), 2);
  expect(cosines(query, (no) => no === sessionNos[b]).filter(Boolean)).toHaveLength(2);
});

test('a run without a model moves vectors with their text, and says what to do', async () => {
  const world = await loaded(HERON);
  await embed(world);
  world.junie('b', [s.prompt('earlier', OTTER), s.prompt('r0', HERON)]);
  const { status, stderr } = await world.call(['run']);
  expect([status, stderr]).toEqual([0, expect.stringContaining('`deja-etl install meaning`')]);
  expect(await texts(world)).toEqual([WALRUS, OTTER, HERON]);
  expect(await placesOf(world, HERON)).toEqual(['b#1']);
  expect(await embed(world)).toEqual([OTTER]);
});

test('sessions whose logs are gone are embedded, also in an archive of an earlier release', async () => {
  const world = newWorld();
  world.write(world.db, brotliDecompressSync(readFileSync('fixtures/archives/format-2.duckdb.br')));
  const made = await embed(world);
  expect(made.length).toBeGreaterThan(3);
  expect(await placesOf(world, made[0])).not.toEqual([]);
  expect(await counts(world)).toMatchObject({ waiting: 0 });
});

const ERASURES = {
  forget: (world: World) => forgetIn(world, 'junie:a'),
  'a new rule of redaction'(world: World) {
    world.configure({ redact: ['Zanzibar'] });
    return world.run({ lockWaitMs: 0 });
  },
};

test.each(Object.entries(ERASURES))('%s leaves no trace of a vector, with no model at hand', async (_, erase) => {
  const world = await loaded(HERON);
  await embed(world);
  expect(traces(world, WALRUS)).toEqual([true, true]);
  await erase(world);
  expect(traces(world, WALRUS)).toEqual([false, false]);
  expect(await placesOf(world, HERON)).toEqual(['b#0']);
  expect((await embed(world)).join()).not.toMatch(/Zanzibar|heron/);
});

test.each(Object.entries(ERASURES))('%s gets in during an embedding, which writes nothing back', async (_, erase) => {
  const world = await loaded(HERON);
  const model = new HashModel();
  model.before = (done) => done === 1 && erase(world);
  expect(await embed(world, model)).toContain(WALRUS);
  expect(traces(world, WALRUS)).toEqual([false, false]);
  expect(await placesOf(world, HERON)).toEqual(['b#0']);
  expect(await counts(world)).toMatchObject({ waiting: 0 });
});

test('a second embedding leaves the work to the first, which takes up what was loaded meanwhile', async () => {
  const world = await loaded(HERON);
  const [first, second] = [new HashModel(), new HashModel()];
  first.before = async (done) => {
    if (done > 0) return;
    say(world, 'b', HERON, OTTER);
    await world.run({ lockWaitMs: 0 });
    expect(await embedArchive(world.db, second)).toEqual({ embedded: 0, waiting: 3 });
  };
  expect(await embed(world, first)).toEqual([WALRUS, HERON, OTTER]);
  expect([second.loads, await placesOf(world, OTTER)]).toEqual([0, ['b#1']]);
});

test('an embedding that is stopped within a session keeps all that it has done', async () => {
  const world = await loaded(...MANY);
  const [model, stop] = [new HashModel(), new AbortController()];
  model.before = (done) => done > 10 && stop.abort();
  await expect(embedArchive(world.db, model, { signal: stop.signal })).rejects.toThrow(/abort/);
  const rest = await embed(world);
  expect(rest.length).toBeGreaterThan(0);
  expect([...model.texts, ...rest].sort()).toEqual([WALRUS, ...MANY].sort());
});

test('a long embedding publishes as it goes, and goes on while another writer has the lock', async () => {
  const world = await loaded(...MANY);
  const model = new HashModel();
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const stored: number[] = [];
  let release: (() => Promise<void>) | null = null;
  model.before = async (done) => {
    clock.mockReturnValue((done + 1) * 60_000);
    stored.push((await counts(world)).embedded);
    await release?.();
    release = done === 0 ? await tryLock(world.db) : null;
  };
  await embed(world, model);
  expect(stored).toEqual([0, 0, 17, 33]);
  // Only a file that was just written afresh does not know its size.
  expect(await world.rows("SELECT value FROM _etl.meta WHERE key = 'fresh_bytes'")).toEqual([['']]);
});

test('removing the vectors leaves no trace, and an embedding does not outlive its model', async () => {
  const world = await loaded(HERON);
  expect(await removeVectors(world.db)).toBe(false);
  await embed(world);
  expect(await removeVectors(world.db)).toBe(true);
  expect((await world.call(['run'])).stderr).toBe('');
  const gone = Object.assign(new HashModel(), { isGone: () => true });
  await expect(embed(world, gone)).rejects.toThrow('was removed');
  expect([traces(world, WALRUS), await texts(world)]).toEqual([
    [false, false],
    [WALRUS, HERON],
  ]);
});

test('vectors are neither exported nor imported', async () => {
  const [world, other] = [await loaded(HERON), newWorld()];
  const exported = async (folder: string) => {
    expect((await world.call(['export', folder])).status).toBe(0);
    return readdirSync(world.path(folder), { recursive: true }).sort();
  };
  const plain = await exported('plain');
  await embed(world);
  expect(await exported('embedded')).toEqual(plain);
  expect(await importInto(other, world.db)).toMatchObject({ sessions_added: 2, embedding_error: null });
  expect(await counts(other)).toEqual({ embedded: 0, waiting: 2 });
});

test('in the background, vectors are stored only in a turn that no run wants, and earn a rest', async () => {
  const db = newWorld().path('large');
  writeFileSync(db, Buffer.alloc(40 * 2 ** 20));
  makeStateFolder(db);
  const write = vi.fn(async () => true);
  expect(await withLock(stateFile(db, 'running'), () => inSpareTurn(db, write))).toBe(false);
  expect([await inSpareTurn(db, write), await inSpareTurn(db, write)]).toEqual([true, false]);
  utimesSync(stateFile(db, 'wrote'), 0, 0);
  expect([await inSpareTurn(db, write), write.mock.calls.length]).toEqual([true, 2]);
});
