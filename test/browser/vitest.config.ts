import { defineConfig } from 'vitest/config';

// Apart from `npm test`, which needs no browser.
export default defineConfig({
  test: {
    include: ['test/browser/*.browser.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // The limit catches a hang; it does not measure speed.
    expect: { poll: { timeout: 30_000 } },
    // On a busy machine the page can still be settling when a test moves on. A real fault fails both tries.
    retry: 1,
    maxWorkers: '100%',
  },
});
