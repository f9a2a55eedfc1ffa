import { execFile, spawnSync } from 'node:child_process';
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

/** A run gets by without bytecode and without a worker that failed, so its result tells nothing of either. */
const WATCH = `
const threads = require('node:worker_threads');
const vm = require('node:vm');
const seen = { bytecode: new Set(), answered: new Set() };
vm.Script = class extends vm.Script {
  constructor(...args) {
    super(...args);
    seen.bytecode.add(this.cachedDataRejected === false ? 'taken' : 'rejected');
  }
};
threads.Worker = class extends threads.Worker {
  constructor(file, options) {
    super(file, options);
    this.on('message', (answer) => answer && seen.answered.add(require('node:path').basename(file)));
  }
};
require('node:module').syncBuiltinESMExports();
process.on('exit', () => {
  require('node:fs').writeSync(3, JSON.stringify({ bytecode: [...seen.bytecode], answered: [...seen.answered].sort() }));
});
`;
const WORKERS = ['segment-worker.cjs', 'unit-thread.cjs'];

/** With a space, which a URL spells otherwise than a path. */
const APP = 'my app';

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

/** Runs a program that must succeed with nothing on stderr, where V8 complains of a flag. */
function watched(world: World, args: string[]) {
  world.write('watch.cjs', WATCH);
  const { status, stdout, stderr, output } = spawnSync(process.execPath, ['-r', world.path('watch.cjs'), ...args], {
    cwd: world.path(APP),
    env: { ...world.env, DEJA_ETL_THREADS: '3' },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    encoding: 'utf8',
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return { printed: JSON.parse(stdout), ...JSON.parse(String(output[3])) };
}

async function packed(world: World): Promise<string> {
  await call('npm', ['pack', '--pack-destination', world.dir], CHECKOUT);
  return world.path(`deja-etl-${manifest.version}.tgz`);
}

/** The page, and each part that runs apart from the server, with none of the packages that they were built from. */
async function tryViewer(world: World): Promise<void> {
  const bin = world.path(`${APP}/node_modules/deja-etl/dist/cli/main.js`);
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
  const app = world.path(APP);
  world.write(`${APP}/package.json`, JSON.stringify({ private: true, type: 'module' }));
  const nodeTypes = `@types/node@${manifest.devDependencies['@types/node']}`;
  await call('npm', ['install', '--no-audit', '--prefer-offline', await specifier(world), nodeTypes], app);

  const deja = (...args: string[]) => call(world.path(`${APP}/node_modules/.bin/deja-etl`), args, world.dir, world.env);
  expect(await deja('run', '--demo')).toMatch(/\d+ new sessions/);
  expect(JSON.parse(await deja('doctor', '--demo', '--json'))).toMatchObject({ ok: true });
  expect(JSON.parse(await deja('search', '--demo', '--json', 'test')).total).toBeGreaterThan(0);
  // These load packages of their own, which a wrong list of dependencies would lack.
  for (const args of [['list'], ['stats'], ['report', '--out', 'r.html'], ['export', 'out'], ['mcp', '--help']]) {
    await deja(...args, '--demo');
  }

  await tryViewer(world);

  world.write(`${APP}/main.ts`, CONSUMER);
  world.write(`${APP}/tsconfig.json`, JSON.stringify({ compilerOptions: STRICT, files: ['main.ts'] }));
  await call(resolve('node_modules/.bin/tsc'), [], app);
  // Enough text for the index's worker thread.
  // The workers' files are found through the manifest.
  say(world, 'a', 'a walrus', ...Array.from({ length: 20 }, () => 'some words '.repeat(50_000)));
  expect(watched(world, ['main.js'])).toMatchObject({ printed: [1, 'junie:a', [{ n: 21 }]], answered: WORKERS });

  const bin = 'node_modules/.bin/deja-etl';
  expect(watched(world, [bin, 'run', '--json', '--db', world.path('other.duckdb')])).toMatchObject({
    printed: { entries_added: 21 },
    answered: WORKERS,
  });
  expect(watched(world, [bin, 'list', '--json']).bytecode).toEqual(['taken']);
});
