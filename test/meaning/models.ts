import { inject } from 'vitest';
import { newWorld, type World } from '../support/world.js';

declare module 'vitest' {
  interface ProvidedContext {
    models: string;
  }
}

/** The folder with the real model, which no test may change. */
export const MODELS = inject('models');

/** Its config file names the model, so `world.run`, `world.call` and `world.cli` all find it. */
export function worldWithModel(): World {
  const world = newWorld();
  world.configure({ modelsDir: MODELS });
  return world;
}
