import { existsSync, mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';
import { World } from './world.js';

/**
 * The path of an archive that is built once for the whole suite, by the first test that asks for its name.
 * Read it where it lies, or take it with `World.copyArchive` to change it. The world that built it is gone.
 */
export async function sharedArchive(name: string, build: (world: World) => Promise<unknown>): Promise<string> {
  const folder = join(inject('scratch'), 'archives');
  const archive = join(folder, `${name}.duckdb`);
  if (existsSync(archive)) return archive;
  const world = new World();
  try {
    await build(world);
    mkdirSync(folder, { recursive: true });
    // Two workers may build it at once, so it appears whole or not at all.
    const draft = join(mkdtempSync(join(folder, 'draft-')), 'archive');
    world.copyArchive(world.db, draft);
    renameSync(draft, archive);
    return archive;
  } finally {
    world.dispose();
  }
}

export function demoArchive(): Promise<string> {
  return sharedArchive('demo', (world) => world.run({ demo: true }));
}
