import { defineConfig } from 'vitest/config';

export default defineConfig({ test: { include: ['test/spark/*.spark.ts'], testTimeout: 600_000 } });
