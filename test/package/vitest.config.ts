import { defineConfig } from 'vitest/config';

// Apart from `npm test`, since installing takes minutes and the npm registry.
export default defineConfig({
  test: { include: ['test/package/*.package.ts'], testTimeout: 900_000, hookTimeout: 120_000 },
});
