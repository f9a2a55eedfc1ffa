import { afterEach, expect, test, vi } from 'vitest';
import { Recollection } from '../../../library/checks/recollection.js';

afterEach(() => vi.useRealTimers());

/** Counts its calls, each of which takes `ms` on the clock. */
function counter(ms = 0): () => Promise<number> {
  vi.useFakeTimers({ toFake: ['performance'] });
  let calls = 0;
  return async () => {
    vi.advanceTimersByTime(ms);
    return ++calls;
  };
}

test('what follows from a key is found again for another key, and after a failure', async () => {
  const [kept, find] = [new Recollection(), counter()];
  await expect(kept.whileSame('damage', 'a', () => Promise.reject(new Error('locked')))).rejects.toThrow('locked');
  const found: number[] = [];
  for (const key of ['a', 'a', 'b', 'a']) found.push(await kept.whileSame('damage', key, find));
  expect(found).toEqual([1, 1, 2, 3]);
});

test('a quick listing is never kept', async () => {
  const [kept, find] = [new Recollection(), counter(10)];
  expect([await kept.briefly('roots', 'a', find), await kept.briefly('roots', 'a', find)]).toEqual([1, 2]);
});

test('a slow listing stands for twenty times as long as it took', async () => {
  const [kept, find] = [new Recollection(), counter(100)];
  const found: number[] = [];
  for (const wait of [0, 1800, 200]) {
    vi.advanceTimersByTime(wait);
    found.push(await kept.briefly('roots', 'a', find));
  }
  expect(found).toEqual([1, 1, 2]);
});
