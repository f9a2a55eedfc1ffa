import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { inject } from 'vitest';
import { hashOf } from '../../pipeline/hash.js';
import { say } from './archive-probes.js';
import { newWorld, World } from './world.js';

/**
 * The path of an archive that is built once for the whole suite, by the first test that asks for its name.
 * Read it where it lies, or take it with `World.copyArchive` to change it. The world that built it is gone.
 */
export async function sharedArchive(name: string, build: (world: World) => Promise<unknown>): Promise<string> {
  const folder = join(inject('scratch'), name);
  const archive = join(folder, 'history.duckdb');
  if (existsSync(archive)) return archive;
  const world = new World();
  try {
    await build(world);
    // It appears whole or not at all, since two workers may build it at once.
    await rename(dirname(world.db), folder).catch((error) => {
      if (!existsSync(archive)) throw error;
    });
    return archive;
  } finally {
    world.dispose();
  }
}

export function demoArchive(): Promise<string> {
  return sharedArchive('demo', (world) => world.run({ demo: true }));
}

/**
 * A world that has loaded the Junie session `a`, of these prompts. Its archive is a copy, so it remembers the log at
 * another path, and its next run reads the log again as one that has moved.
 */
export async function worldThatSaid(...prompts: string[]): Promise<World> {
  const archive = await sharedArchive(`said-${hashOf(prompts.join('\n'))}`, (first) => {
    say(first, 'a', ...prompts);
    return first.run();
  });
  const world = newWorld();
  say(world, 'a', ...prompts);
  world.copyArchive(archive);
  return world;
}
