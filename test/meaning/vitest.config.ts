import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';
import { SCRATCH } from '../support/scratch-config.js';

const models = process.env.DEJA_ETL_MODELS;
if (!models) throw new Error('Set DEJA_ETL_MODELS to a scratch folder, and run `deja-etl install meaning` first.');

// Apart from `npm test`, which needs no model.
export default defineConfig({
  // Vite would look for the command's files under their built names.
  build: { dynamicImportVarsOptions: { exclude: ['**/cli/program.ts'] } },
  test: {
    include: ['test/meaning/*.meaning.ts'],
    ...SCRATCH,
    provide: { models: resolve(models) },
    testTimeout: 120_000,
    hookTimeout: 120_000,
    isolate: false,
  },
});
