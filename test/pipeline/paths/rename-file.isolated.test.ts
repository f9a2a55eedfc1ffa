import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';

// Only Windows refuses a rename for this reason, so the system's answers are made up.
const rename = vi.fn();
vi.doMock('node:fs', async (original) => ({ ...(await original<object>()), renameSync: rename }));
vi.doMock('node:fs/promises', async (original) => ({ ...(await original<object>()), rename }));
vi.doMock('node:timers/promises', async (original) => ({ ...(await original<object>()), setTimeout: async () => {} }));
afterAll(() => {
  for (const name of ['node:fs', 'node:fs/promises', 'node:timers/promises']) vi.doUnmock(name);
});
const { renameFile, renameFileSync } = await import('../../../pipeline/paths/rename-file.js');

describe.each([renameFile, renameFileSync])('%o', (renameIt) => {
  test.each([
    ['win32', 'EPERM', 3, 'renamed', 4],
    ['win32', 'EBUSY', 99, 'EBUSY', 11],
    ['win32', 'ENOENT', 1, 'ENOENT', 1],
    ['linux', 'EACCES', 1, 'EACCES', 1],
  ])('on %s, with %s %d times: %s after %d attempts', async (platform, code, refusals, outcome, attempts) => {
    const real = process.platform;
    Object.defineProperty(process, 'platform', { value: platform });
    const wait = vi.spyOn(Atomics, 'wait').mockReturnValue('timed-out');
    onTestFinished(() => {
      Object.defineProperty(process, 'platform', { value: real });
      wait.mockRestore();
    });
    rename.mockReset().mockImplementation(() => {
      if (rename.mock.calls.length <= refusals) throw Object.assign(new Error(code), { code, errno: -1 });
    });
    const ended = await (async () => renameIt('a', 'b'))().then(
      () => 'renamed',
      (error: Error) => error.message,
    );
    expect([ended, rename.mock.calls.length]).toEqual([outcome, attempts]);
  });
});
