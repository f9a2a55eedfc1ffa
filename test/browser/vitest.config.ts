import { defineConfig } from 'vitest/config';
import { SCRATCH } from '../support/scratch-config.js';

// Apart from `npm test`, which needs no browser.
export default defineConfig({
  test: {
    include: ['test/browser/*.browser.ts'],
    ...SCRATCH,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // The limit catches a hang; it does not measure speed.
    expect: { poll: { timeout: 30_000 } },
    // A worker loads Playwright and the library once.
    isolate: false,
    maxWorkers: '100%',
  },
});
