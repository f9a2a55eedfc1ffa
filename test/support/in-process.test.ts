import { expect, test } from 'vitest';
import { say } from './archive-probes.js';
import { newWorld } from './world.js';

test('a call in this process gives what the built command gives, and leaves the process as it was', async () => {
  const world = newWorld();
  say(world, 'a', 'größer');
  // So that the archive is found through the config file in the world's home, and its path through the folder.
  delete world.env.DEJA_ETL_DB;
  world.configure({ db: world.db });
  await world.run();
  const state = () => ({ env: { ...process.env }, cwd: process.cwd(), exitCode: process.exitCode });
  const [before, { stdout }] = [state(), process];

  for (const [args, input, status] of [
    [['sql', '--format', 'csv'], "SELECT text || 'ß' FROM entries", 0],
    [['search', 'absent', '--db', 'data/history.duckdb'], '', 1],
    [['list', '--nope'], '', 2],
  ] as const) {
    expect(await world.call(args, input)).toEqual({ ...world.cli(args, input), status });
  }
  expect(state()).toEqual(before);
  expect(process.stdout).toBe(stdout);
});
