import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { say } from '../support/archive-probes.js';
import { startViewer } from '../support/viewer.js';
import { newWorld, type World } from '../support/world.js';

const CHECKOUT = resolve('.');
const manifest: { version: string; devDependencies: Record<string, string> } = JSON.parse(
  readFileSync('package.json', 'utf8'),
);

const CONSUMER = `
import { type Archive, openArchive, run, type RunResult, type SearchResult } from 'deja-etl';

const result: RunResult = await run({ signal: new AbortController().signal });
const archive: Archive = await openArchive(result.archive);
const found: SearchResult = await archive.search('walrus', { limit: 1 });
const rows = await archive.sql('SELECT count(*) AS n FROM entries');
await archive.close();
console.log(JSON.stringify([result.sessions_added, found.hits[0]?.session_id, rows]));

// @ts-expect-error If the types were lost, anything would compile.
export const wrong = () => run({ full: 'yes' });
`;

const STRICT = {
  strict: true,
  exactOptionalPropertyTypes: true,
  skipLibCheck: false,
  module: 'NodeNext',
  target: 'ES2022',
  lib: ['ES2022'],
  types: ['node'],
};

async function call(file: string, args: string[], cwd: string, env = process.env): Promise<string> {
  const { stdout } = await promisify(execFile)(file, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

async function packed(world: World): Promise<string> {
  await call('npm', ['pack', '--pack-destination', world.dir], CHECKOUT);
  return world.path(`deja-etl-${manifest.version}.tgz`);
}

/** The page, and each part that runs apart from the server, with none of the packages that they were built from. */
async function tryViewer(world: World): Promise<void> {
  const bin = world.path('app/node_modules/deja-etl/dist/cli/main.js');
  const viewer = await startViewer(world, ['--demo', '--db', 'viewer.duckdb'], bin);
  onTestFinished(viewer.stop);
  await expect.poll(async () => (await viewer.json('/api/state')).update.phase, { timeout: 60_000 }).toBe('done');
  const assets = [...(await viewer.ask('/')).text.matchAll(/\/assets\/[\w.]+/g)].map(([path]) => path);
  expect(assets).toContain('/assets/main.js');
  for (const path of assets) expect((await viewer.ask(path)).status).toBe(200);
  const { rows } = await viewer.json('/api/sql', { body: { sql: 'SELECT session_id FROM sessions' } });
  expect((await viewer.ask(`/api/sessions/${rows[0][0]}/html`)).text).toContain('class="entry');
}

test.each([
  ['a packed file', packed],
  // This one installs what is committed.
  ['a git URL', async () => `git+${pathToFileURL(CHECKOUT)}`],
])('installed from %s, the command and the library work outside the checkout', async (_, specifier) => {
  const world = newWorld();
  const app = world.path('app');
  world.write('app/package.json', JSON.stringify({ private: true, type: 'module' }));
  const nodeTypes = `@types/node@${manifest.devDependencies['@types/node']}`;
  await call('npm', ['install', '--no-audit', '--prefer-offline', await specifier(world), nodeTypes], app);

  const deja = (...args: string[]) => call(world.path('app/node_modules/.bin/deja-etl'), args, world.dir, world.env);
  expect(await deja('run', '--demo')).toMatch(/\d+ new sessions/);
  expect(JSON.parse(await deja('doctor', '--demo', '--json'))).toMatchObject({ ok: true });
  expect(JSON.parse(await deja('search', '--demo', '--json', 'test')).total).toBeGreaterThan(0);
  // These load packages of their own, which a wrong list of dependencies would lack.
  for (const args of [['list'], ['stats'], ['report', '--out', 'r.html'], ['export', 'out'], ['mcp', '--help']]) {
    await deja(...args, '--demo');
  }

  await tryViewer(world);

  world.write('app/main.ts', CONSUMER);
  world.write('app/tsconfig.json', JSON.stringify({ compilerOptions: STRICT, files: ['main.ts'] }));
  await call(resolve('node_modules/.bin/tsc'), [], app);
  // Enough text for the index's worker thread, whose file is found through the manifest.
  say(world, 'a', 'a walrus', ...Array.from({ length: 3 }, () => 'some words '.repeat(50_000)));
  expect(JSON.parse(await call(process.execPath, ['main.js'], app, world.env))).toEqual([1, 'junie:a', [{ n: 4 }]]);
});
