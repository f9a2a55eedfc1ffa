import { defineConfig } from 'vitest/config';
import usual from '../../vitest.config.js';

export default defineConfig({
  ...usual,
  test: { ...usual.test, include: ['test/spark/*.spark.ts'], testTimeout: 600_000 },
});
