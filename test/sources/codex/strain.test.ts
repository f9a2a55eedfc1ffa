// Very many of one thing, and files that unpack to very much.
import { expect, test, vi } from 'vitest';
import * as c from '../../../fixtures/codex-log.js';
import { codex } from '../../../sources/codex/source.js';
import { MemoryArchive } from '../../support/memory-archive.js';
import { loadStates, ScratchStore } from '../../support/scratch-store.js';

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const thread = (n, meta, lines, start = c.T0) => ({
  [c.fileOf(c.uuid(n))]: c.rollout([c.meta(c.uuid(n), meta), ...lines], start),
});
const person = (n) => thread(n, {}, c.asked(`ask ${n}`));
const worker = (n, parent, commands = 1, output = '') =>
  thread(
    n,
    c.spawnedBy(c.uuid(parent), 'worker'),
    times(commands, (k) => c.ran(`call-${n}-${k}`, `make ${n} ${k}`, 0, output)).flat(),
    c.T0 + 1e4 + (n % 7) * 500,
  );
const together = (files) => Object.assign({}, ...files);

test('a session is saved once for all its sub-agents', async () => {
  const archive = new MemoryArchive();
  const save = vi.spyOn(archive, 'save');
  const workers = times(250, (n) => worker(101 + n, 100, 1, 'ok\n'.repeat(3000)));
  await new ScratchStore(codex).load(together([person(100), ...workers]), archive);
  expect([archive.rows.length, save.mock.calls.flat(2).length]).toEqual([251, 1]);
});

test('sub-agents that are read together are merged as if each came alone', async () => {
  const states = [person(100), ...times(9, (n) => worker(101 + n, 100, 3))];
  const alone = new MemoryArchive();
  const one = new ScratchStore(codex);
  for (const files of states) {
    one.write(files);
    await alone.run(codex, [one.root]);
  }
  const store = new ScratchStore(codex);
  const archive = await store.load(together(states));
  expect(archive.rows).toEqual(alone.rows);

  await store.load(together([worker(103, 100, 2), worker(106, 100, 1)]), archive);
  expect(archive.texts).toEqual(alone.texts);
  const removed = archive.rows.flatMap((row) => (row.removed ? row.text : []));
  expect(removed.sort()).toEqual(['make 103 2', 'make 106 1', 'make 106 2']);
});

test('namesakes are counted within their own session, whichever of them is read', async () => {
  const store = new ScratchStore(codex);
  const files = [person(100), worker(101, 100), person(102), worker(103, 100), worker(104, 102), worker(105, 103)];
  const archive = await store.load(together(files));
  store.write(together([worker(106, 102), worker(107, 100)]));
  await archive.run(codex, [store.root]);
  const names = archive.rows.flatMap(({ text, subagent }) => (subagent ? `${text.slice(5, 8)} ${subagent}` : []));
  expect(names.sort()).toEqual([
    '101 worker',
    '103 worker 2',
    '104 worker',
    '105 worker 3',
    '106 worker 2',
    '107 worker 4',
  ]);
});

/** A Zstandard frame of blocks that each say: this byte, 128 Ki times. */
function runs(blocks, windowLog) {
  const block = (n) => [2 + Number(n === blocks - 1), 0, 0x10, 0x0a];
  return Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) << 3, ...times(blocks, block).flat()]);
}

test.each([
  ['expands hugely', runs(100_000, 17), '1000 times'],
  ['has a huge window', runs(10, 28), '128 MiB'],
])('a compressed file that %s costs only itself', async (_, bytes, limit) => {
  const archive = await loadStates(codex, { [`${c.fileOf(c.uuid(99))}.zst`]: bytes, ...person(100) });
  expect(archive.texts).toEqual(['ask 100']);
  expect(archive.problems).toMatchObject([{ code: 'zstd-too-large', detail: expect.stringContaining(limit) }]);
});
