import { appendFileSync, existsSync, symlinkSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { digest, say } from '../../support/archive-probes.js';
import { worldThatSaid } from '../../support/shared-archive.js';
import { newWorld } from '../../support/world.js';

test('exit 0 comes with a summary and a query to try, and with nothing at all under --quiet', async () => {
  const world = newWorld();
  say(world, 'a', 'one', 'two');
  expect(await world.call(['run'])).toEqual({
    status: 0,
    stdout: expect.stringMatching(/1 new session, 2 new entries\.\nArchive: [\s\S]*deja-etl sql /),
    stderr: '',
  });
  expect(await world.call(['run', '--quiet'])).toEqual({ status: 0, stdout: '', stderr: '' });
});

test('exit 1 lists where it looked, and makes no archive', async () => {
  const world = newWorld();
  const { status, stdout, stderr } = await world.call(['run']);
  expect([status, stdout, existsSync(world.db)]).toEqual([1, '', false]);
  for (const source of ['junie', 'jetbrains']) expect(stderr).toContain(`${source}: ${world.path(source)}`);
});

test('exit 2 is for bad usage, a named root that is missing, and a config file that cannot be read', async () => {
  const world = newWorld();
  say(world, 'a', 'one');
  const refusal = (cause: string) => ({ status: 2, stdout: '', stderr: expect.stringContaining(cause) });
  expect(await world.call(['run', '--nope'])).toEqual(refusal('--nope'));
  expect(await world.call(['run', '--junie-root', 'gone'])).toEqual(
    refusal(`--junie-root names ${world.path('gone')}`),
  );
  world.remove(world.config);
  symlinkSync(world.path('gone'), world.config);
  expect(await world.call(['run'])).toEqual(refusal('config.jsonc cannot be read'));
  expect(existsSync(world.db)).toBe(false);
});

test('exit 3 is for damage, which is named without its content, and for a configured root that is away', async () => {
  const world = newWorld();
  say(world, 'a', 'one');
  appendFileSync(world.path('junie/a/events.jsonl'), '{"quokka\n');
  const damaged = await world.call(['run', '--json']);
  expect([damaged.status, damaged.stderr]).toEqual([3, expect.stringContaining('events.jsonl:2')]);
  expect(JSON.parse(damaged.stdout)).toMatchObject({
    archive: world.db,
    entries_added: 1,
    damaged: 1,
    problems: [{ line: 2 }],
  });
  expect(damaged.stdout + damaged.stderr).not.toContain('quokka');

  world.env.DEJA_JUNIE_ROOT = undefined;
  world.configure({ junieRoots: [world.path('junie'), world.path('away')] });
  expect(await world.call(['run'])).toMatchObject({
    status: 3,
    stderr: expect.stringMatching(/^[^\n]*away, which is not there.\n$/),
  });
});

test('readers say when the archive was last checked over three days ago, until a run that finds nothing new', async () => {
  const world = newWorld();
  say(world, 'a', 'one');
  await world.run();
  const before = digest(world.db);
  const then = new Date(Date.now() - 3.1 * 86_400_000);
  for (const path of [world.db, `${world.db}.checked`]) utimesSync(path, then, then);
  const read = () => world.call(['sql', '--format', 'csv', 'SELECT text FROM entries']);
  expect(await read()).toEqual({
    status: 0,
    stdout: 'text\none\n',
    stderr: expect.stringContaining('last checked 3 days ago'),
  });
  await world.run();
  expect([(await read()).stderr, digest(world.db)]).toEqual(['', before]);
});

test('the demo gets an archive of its own, and import reports what it merged', async () => {
  const [world, other] = [newWorld(), await worldThatSaid('one', 'two')];
  expect(JSON.parse((await world.call(['run', '--demo', '--json'])).stdout)).toMatchObject({
    archive: world.path('data/demo.duckdb'),
    damaged: 0,
  });
  expect(existsSync(world.db)).toBe(false);
  expect(await world.call(['import', other.db])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('1 new session'),
  });
});
