import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hashOf } from '../../../pipeline/hash.js';
import { ENTRY_KINDS } from '../../../pipeline/kinds.js';
import type { Entry, Session } from '../../../pipeline/model.js';
import { IndexWriter } from '../../../search/index/index-writer.js';
import { withEnoughMemory } from '../../../sinks/duckdb/memory-limits.js';
import { Snapshot } from '../../../sinks/duckdb/publish/snapshot.js';
import { newMeta } from '../../../sinks/duckdb/schema/meta.js';
import { upgradeSchema } from '../../../sinks/duckdb/schema/upgrade.js';
import { Writer } from '../../../sinks/duckdb/write/writer.js';
import { newWorld } from '../../support/world.js';

const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('', '\0', "'; --", '$keys', '\r\n'));
const count = fc.nat();
const time = fc.integer({ min: 0, max: 4e12 });
const maybe = <Value>(value: fc.Arbitrary<Value>) => fc.option(value, { freq: 3 });
const record = <Shape>(shape: { [Key in keyof Shape]: fc.Arbitrary<Shape[Key]> }) =>
  fc.record(shape, { noNullPrototype: true });

const entry = record<Entry>({
  key: fc.constantFrom(...'abcdefgh'),
  alias: maybe(text),
  time: maybe(time),
  kind: fc.constantFrom(...ENTRY_KINDS, 'usage'),
  text: maybe(text),
  output: maybe(text),
  summary: maybe(text),
  status: maybe(text),
  exitCode: maybe(fc.maxSafeInteger()),
  tool: maybe(text),
  path: maybe(text),
  diff: maybe(text),
  diffFit: maybe(fc.constantFrom('exact', 'crlf', 'loose')),
  linesAdded: maybe(count),
  linesRemoved: maybe(count),
  subagent: maybe(text),
  generated: fc.boolean(),
  truncated: fc.boolean(),
  usage: record({
    model: maybe(text),
    inputTokens: maybe(fc.maxSafeNat()),
    outputTokens: maybe(count),
    cacheReadTokens: maybe(count),
    cacheWriteTokens: maybe(count),
    cacheWrite1hTokens: maybe(count),
    speed: maybe(text),
    seller: maybe(text),
    calls: maybe(count),
    costUsd: maybe(fc.double({ min: 0, max: 1e6, noNaN: true })),
    estimatedCostUsd: maybe(fc.double({ min: 0, max: 1e6, noNaN: true })),
  }),
  revision: record({ time: maybe(time), ordinal: count, reader: count, size: count }),
  suppliers: fc.subarray(['archive:1', 'u1', 'u2']),
  origin: maybe(fc.stringMatching(/^[0-9a-f]{16}$/)),
  inherited: fc.boolean(),
  doneBy: maybe(text),
  branch: maybe(text),
  byPerson: fc.boolean(),
  standIn: fc.boolean(),
  verdict: fc.constantFrom(null, 'failed', 'unknown'),
  error: maybe(text),
  copyOf: fc.constant(null),
}).map((one): Entry => (one.kind === 'usage' ? one : { ...one, usage: null }));

const claim = record({ value: text, rank: fc.array(count) });
const state = record({
  facts: fc.record({ title: claim, projectDir: claim, model: claim }, { requiredKeys: [] }),
  entries: fc.uniqueArray(entry, { selector: ({ key }) => key, maxLength: 6 }),
});

function openWriter({ db }: Snapshot): Promise<Writer> {
  const index = new IndexWriter(db);
  index.invalidate();
  return Writer.open(db, index, 'run');
}

test('each state of a session loads back as it was saved, and again from the purged file', async () => {
  const world = newWorld();
  const snapshot = await Snapshot.stage(null, world.path('staging'), '96MB');
  await upgradeSchema(snapshot.db, newMeta(false));
  const writer = await openWriter(snapshot);
  const saved = new Map<string, Session>();
  await fc.assert(
    fc.asyncProperty(fc.array(state, { minLength: 1, maxLength: 3 }), async (states) => {
      const id = `junie:${saved.size}`;
      for (const { facts, entries } of states) {
        const before = saved.get(id);
        const revised = entries.map((one) => ({
          ...one,
          key: `${id}/${one.key}`,
          origin: one.origin && hashOf(id, one.origin).slice(0, 16),
        }));
        // A merge never drops an entry.
        const kept = before?.entries.filter(({ key }) => !revised.some((one) => one.key === key)) ?? [];
        const after = { id, facts, entries: [...revised, ...kept] };
        saved.set(id, after);
        await writer.save([{ before, after }]);
        expect((await writer.load([id])).get(id)).toEqual(after);
      }
    }),
    { numRuns: 25 },
  );
  await writer.sessions.flush();
  await writer.finish().finally(() => writer.close());
  await snapshot.publish(world.path('purged.duckdb'), 0);

  const copy = await Snapshot.stage(world.path('purged.duckdb'), world.path('again'), '96MB');
  const reader = await openWriter(copy);
  expect(await reader.load([...saved.keys()])).toEqual(saved);
  await reader.close();
  await copy.discard();
});

test('work that outgrows the memory limit starts over under a higher one, and other failures do not', async () => {
  const world = newWorld();
  const limits: string[] = [];
  const attempt = (sql: string) =>
    withEnoughMemory(async (limit) => {
      limits.push(limit);
      const snapshot = await Snapshot.stage(null, world.path('staging'), limit);
      return snapshot.db.row(sql).finally(() => snapshot.discard());
    });
  const megabytes = "SELECT len(list(repeat('x', 1000000 + range::INT))) AS n FROM range(170)";
  expect(await attempt(megabytes)).toEqual({ n: 170 });
  await expect(attempt('FROM nowhere')).rejects.toThrow(/nowhere/);
  expect([limits[0], limits.at(-2), limits.at(-1)]).toEqual(['96MB', expect.not.stringMatching('96MB'), '96MB']);
});

test("a worker that runs out of memory is not taken for DuckDB's doing", async () => {
  const worker = new Worker('const all = []; for (;;) all.push({ n: all.length });', {
    eval: true,
    resourceLimits: { maxOldGenerationSizeMb: 8 },
  });
  const [error] = await once(worker, 'error');
  await expect(withEnoughMemory(() => Promise.reject(error))).rejects.toBe(error);
});
