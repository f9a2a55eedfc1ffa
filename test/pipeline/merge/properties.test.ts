import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { junie } from '../../../sources/junie/source.js';
import { orderlyEvents, wildEvents } from '../../support/junie-logs.js';
import { MemoryArchive } from '../../support/memory-archive.js';
import { ScratchStore } from '../../support/scratch-store.js';

const RUNS = { numRuns: Number(process.env.PROPERTY_RUNS ?? 30) };

/** Loads each text of a log in turn into one new archive. */
function loader(): (...logs: (string | Buffer)[]) => Promise<MemoryArchive> {
  const store = new ScratchStore(junie);
  return async (...logs) => {
    const archive = new MemoryArchive();
    for (const log of logs) await store.load({ 'one/events.jsonl': log }, archive);
    return archive;
  };
}

/** Logs with times, and older ones without. */
const logsOf = (events: fc.Arbitrary<s.Fields[]>): fc.Arbitrary<string> =>
  fc.tuple(events, fc.boolean()).map(([all, timed]) => (timed ? s.junieLog(all) : s.jsonl(all)));
const shares = fc.array(fc.nat(1000), { minLength: 1, maxLength: 5 });
const cut = (log: string, share: number): Buffer =>
  Buffer.from(log).subarray(0, Math.floor((log.length * share) / 1000));

test('loading twice equals loading once, whatever was archived before', async () => {
  const load = loader();
  await fc.assert(
    fc.asyncProperty(logsOf(wildEvents), logsOf(wildEvents), async (before, log) => {
      expect((await load(before, log, log)).sessions).toEqual((await load(before, log)).sessions);
    }),
    RUNS,
  );
});

test('a growing log loaded at any cut points equals the log loaded at the end', async () => {
  const load = loader();
  await fc.assert(
    fc.asyncProperty(logsOf(orderlyEvents), shares, async (log, points) => {
      const states = points.sort((a, b) => a - b).map((share) => cut(log, share));
      expect((await load(...states, log)).rows).toEqual((await load(log)).rows);
    }),
    RUNS,
  );
});

test('older copies of a log, in any order around it, change nothing that it says', async () => {
  const load = loader();
  await fc.assert(
    fc.asyncProperty(logsOf(orderlyEvents), shares, fc.nat(5), async (log, points, at) => {
      const copies = points.map((share) => cut(log, share)).toSpliced(at, 0, Buffer.from(log));
      const { rows } = await load(...copies);
      expect(rows.map((row) => ({ ...row, removed: false }))).toEqual((await load(log)).rows);
    }),
    RUNS,
  );
});

test('no order of unrelated copies loses an entry or holds one twice', async () => {
  const load = loader();
  const keysOf = (archive: MemoryArchive): string[] => archive.rows.map((row) => row.key);
  await fc.assert(
    fc.asyncProperty(fc.array(logsOf(wildEvents), { minLength: 2, maxLength: 3 }), async (logs) => {
      const expected = new Set<string>();
      for (const log of logs) for (const key of keysOf(await load(log))) expected.add(key);
      expect(keysOf(await load(...logs)).sort()).toEqual([...expected].sort());
    }),
    RUNS,
  );
});
