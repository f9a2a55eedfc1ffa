import { defineConfig } from 'vitest/config';
import { SCRATCH } from '../support/scratch-config.js';

export default defineConfig({ test: { ...SCRATCH, include: ['test/spark/*.spark.ts'], testTimeout: 600_000 } });
