import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';
import usual from '../../vitest.config.js';

const { AGENTS_DIR } = process.env;
if (!AGENTS_DIR) throw new Error('Install the agents as docs/install.md says, and name their folder in AGENTS_DIR.');

export default defineConfig({
  ...usual,
  test: {
    ...usual.test,
    include: ['test/agents/*.agents.ts'],
    provide: { agentsFolder: resolve(AGENTS_DIR) },
    testTimeout: 300_000,
  },
});
