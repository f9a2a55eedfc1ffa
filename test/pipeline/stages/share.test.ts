import fc from 'fast-check';
import { toArray } from 'ix/asynciterable/toarray';
import { expect, test } from 'vitest';
import { readAhead } from '../../../pipeline/stages/read-ahead.js';
import { share } from '../../../pipeline/stages/share.js';

const MIB = 2 ** 20;

async function* here(units) {
  for await (const unit of units) yield { unit, by: 'main' };
}

test('each unit is prepared once, in order, and the threads are never far ahead', async () => {
  const units = fc.array(fc.record({ size: fc.constantFrom(0, 1, MIB, 100 * MIB), isLeft: fc.boolean() }), {
    maxLength: 400,
    size: 'max',
  });
  await fc.assert(
    fc.asyncProperty(units, fc.integer({ min: 1, max: 3 }), async (all, count) => {
      const ahead = new Set();
      const begin = (unit) => {
        const bytes = [...ahead].reduce((sum, { size }) => sum + size, 0);
        expect(ahead.size <= 2 * count || (bytes <= 32 * MIB * count && ahead.size <= 128 * count)).toBe(true);
        ahead.add(unit);
        return async () => (ahead.delete(unit) && !unit.isLeft ? { unit, by: 'thread' } : null);
      };
      const readings = await toArray(share({ count, begin }, here)(readAhead(all)));
      expect(readings.map(({ unit, by }) => [all.indexOf(unit), by])).toEqual(
        all.map(({ isLeft }, n) => [n, isLeft ? 'main' : 'thread']),
      );
    }),
    { numRuns: 30 },
  );
});

test('a signal stops it, though the main thread reads nothing', async () => {
  const threads = { count: 1, begin: (unit) => async () => ({ unit }) };
  const stage = share(threads, here, AbortSignal.abort(new Error('stopped')));
  await expect(toArray(stage(readAhead([{ size: 1 }])))).rejects.toThrow('stopped');
});

test('a signal does not wait for the unit that a thread is on', async () => {
  const controller = new AbortController();
  const begin = () => () => new Promise(() => setImmediate(() => controller.abort(new Error('stopped'))));
  const stage = share({ count: 1, begin }, here, controller.signal);
  await expect(toArray(stage(readAhead([{ size: 1 }])))).rejects.toThrow('stopped');
});
