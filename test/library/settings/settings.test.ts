import { lstatSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { resolveRoots } from '../../../library/settings/roots.js';
import { loadSettings } from '../../../library/settings/settings.js';
import { UserError } from '../../../pipeline/errors.js';
import { beside, say, texts } from '../../support/archive-probes.js';
import { newWorld } from '../../support/world.js';

afterEach(() => vi.unstubAllEnvs());

test.each([
  ['{\n"db": }', /does not parse. Line 2: a value is missing/],
  [String.raw`{"db": "C:\Users"}`, /Line 1: a backslash .* "C:\\\\Users" or "C:\/Users"/],
  [String.raw`{"db": "C:\users"}`, /Line 1: a backslash/],
  ["{'db': 'x'}", /double quotes/],
  ['{"sources": ["juni"]}', /"juni" under "sources". The sources are junie, /],
  ['[]', /must hold one object/],
  ['{"exlude": []}', /unknown key "exlude". The keys are .*exclude/],
  ['{"__proto__": {"db": "x"}}', /unknown key "__proto__"/],
  ['{"exclude": ["a"], "exclude": []}', /has the key "exclude" twice/],
  ['{"exclude": "a"}', /list of non-empty strings for "exclude"/],
  ['{"redact": [""]}', /list of non-empty strings for "redact"/],
  ['{"db": 1}', /needs a string for "db"/],
  ['{"name": "../up"}', /letters, digits/],
  ['{"redact": ["ok", "hunter2("]}', /^(?!.*hunter2).*pattern 2 is not a valid regular expression/],
])('the config %j is refused, and nothing is made', async (text, cause) => {
  const world = newWorld();
  world.write(world.config, text);
  const error = await world.run().catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(String(error)).toMatch(cause);
  expect(() => beside(world)).toThrow('ENOENT');
});

test('a config file may have a BOM, CRLF, comments and a last comma, and its paths count from itself', async () => {
  const world = newWorld();
  vi.stubEnv('DEJA_ETL_DB', '');
  vi.stubEnv('HOME', world.path('home'));
  world.write('etc/c.jsonc', '\ufeff{\r\n// mine\r\n"db": "h.duckdb", "exclude": ["name", "./dir", "~/src"],\r\n}\r\n');
  expect(await loadSettings({ config: world.path('etc/c.jsonc') })).toMatchObject({
    db: world.path('etc/h.duckdb'),
    exclude: ['name', world.path('etc/dir'), world.path('home/src')],
  });
  world.write('etc/c.jsonc', '// nothing yet\n');
  expect(await loadSettings({ config: world.path('etc/c.jsonc'), db: world.db })).toMatchObject({ exclude: [] });
});

test('a flag beats the environment, which beats the config file, which beats the default', async () => {
  const world = newWorld();
  const resolved = async (flags: { db?: string; junieRoots?: string[] } = {}) => {
    const settings = await loadSettings({ config: world.config, ...flags });
    const roots = resolveRoots(settings, { ...flags, source: 'junie' });
    return [settings.db, ...roots.map(({ path, origin }) => `${origin} ${path}`)];
  };
  for (const name of ['DEJA_ETL_DB', 'DEJA_JUNIE_ROOT']) vi.stubEnv(name, '');
  vi.stubEnv('JUNIE_HOME', world.path('j'));
  world.configure({ db: world.path('c.duckdb') });
  expect(await resolved()).toEqual([world.path('c.duckdb'), `default ${world.path('j/sessions')}`]);
  world.configure({ db: world.path('c.duckdb'), junieRoots: ['/c1', '/c2'] });
  expect(await resolved()).toEqual([world.path('c.duckdb'), 'config /c1', 'config /c2']);
  vi.stubEnv('DEJA_ETL_DB', world.path('e.duckdb'));
  vi.stubEnv('DEJA_JUNIE_ROOT', '/e');
  expect(await resolved()).toEqual([world.path('e.duckdb'), 'environment /e']);
  expect(await resolved({ db: world.db, junieRoots: ['/f'] })).toEqual([world.db, 'flag /f']);
});

test('the archive, its side files and a folder made for it are private', async () => {
  const world = newWorld();
  const umask = process.umask(0);
  say(world, 'a', 'one');
  await world.run().finally(() => process.umask(umask));
  const modes = ['.', ...beside(world)].map((name) => statSync(join(dirname(world.db), name)).mode & 0o777);
  expect(modes).toEqual([0o700, 0o400, 0o600, 0o600]);
});

test('a link to the archive stays a link, and a folder may have any name without a question mark', async () => {
  const world = newWorld();
  const target = world.path("it's a $dir [1]*/h.db");
  world.write('data/.keep', '');
  symlinkSync(target, world.db);
  for (const id of ['a', 'b']) {
    say(world, id, id);
    expect(await world.run()).toMatchObject({ archive: target });
  }
  expect([lstatSync(world.db).isSymbolicLink(), await texts(world)]).toEqual([true, ['a', 'b']]);
  await expect(world.run({ db: world.path('why?/h.db') })).rejects.toThrow('cannot have a "?"');
});
