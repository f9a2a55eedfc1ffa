import { defineConfig } from 'vitest/config';
import { SCRATCH } from './test/support/scratch-config.js';

export default defineConfig({
  // Vite would look for the command's files under their built names.
  build: { dynamicImportVarsOptions: { exclude: ['**/cli/program.ts'] } },
  test: {
    include: ['test/**/*.test.ts'],
    ...SCRATCH,
    // Starting a process and importing the source takes longer than the tests of most files. `setup.ts` keeps them apart.
    isolate: false,
    // The limit catches a hang; it does not measure speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // The parent mostly waits, so every core can run a test file.
    maxWorkers: '100%',
  },
});
