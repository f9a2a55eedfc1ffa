import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { worldThatSaid } from '../support/shared-archive.js';
import { BIN, type World } from '../support/world.js';

const LIST_FILES = "process.on('exit', () => require('node:fs').writeSync(3, Object.keys(require.cache).join('\\n')));";

/** The packages that a command loads, whether they are in the bundle or installed. */
function packagesLoaded(world: World, args: string[]): string[] {
  world.write('list-files.cjs', LIST_FILES);
  const { status, output } = spawnSync(process.execPath, ['--require', world.path('list-files.cjs'), BIN, ...args], {
    env: world.env,
    input: JSON.stringify({ project_path: world.dir, tool_input: { command: 'ls' } }),
    stdio: ['pipe', 'pipe', 'inherit', 'pipe'],
  });
  expect(status).toBe(0);
  const sources = String(output[3])
    .split('\n')
    .flatMap((file) => (existsSync(`${file}.map`) ? JSON.parse(readFileSync(`${file}.map`, 'utf8')).sources : file));
  const names = sources.flatMap(
    (path) => /.*node_modules\/((@[^/]+\/)?[^/]+)/.exec(path.replaceAll('\\', '/'))?.[1] ?? [],
  );
  return [...new Set<string>(names)];
}

const HEAVY =
  /^(hono|preact|highlight\.js|markdown-it|zod|yaml|linkedom|@observablehq|@modelcontextprotocol|@pydantic)/;

test('a search, and a run with nothing to do, load no heavy package and none of the viewer', async () => {
  const world = await worldThatSaid('a walrus');
  world.remove(world.config);
  await world.call(['run']);
  for (const args of [['search', 'walrus'], ['run']]) {
    const loaded = packagesLoaded(world, args);
    expect(loaded).toEqual(expect.arrayContaining(['commander', '@duckdb/node-bindings']));
    expect(loaded.filter((name) => HEAVY.test(name))).toEqual([]);
  }
});

test('a hook with nothing to look up loads neither DuckDB nor the other commands', async () => {
  const world = await worldThatSaid('a walrus');
  world.remove(world.config);
  const loaded = packagesLoaded(world, ['hook-tool']);
  expect(loaded).toContain('env-paths');
  expect(loaded.filter((name) => HEAVY.test(name) || /^(@duckdb|commander)/.test(name))).toEqual([]);
});

test('the bundle comes with the licences of its packages', () => {
  const licenses = readFileSync('dist/bundle/licenses.txt', 'utf8');
  for (const name of ['commander', 'hono', 'preact', 'highlight.js', '@observablehq/plot']) {
    expect(licenses).toMatch(new RegExp(`^${name} \\d`, 'm'));
  }
});

test('V8 takes the bytecode of every chunk, and a Node that has none starts from the source', async () => {
  const world = await worldThatSaid('a walrus');
  await world.call(['run']);
  const searchAfter = (preload: string): string => {
    world.write('preload.cjs', preload);
    const args = ['--require', world.path('preload.cjs'), BIN, 'search', 'walrus'];
    return spawnSync(process.execPath, args, { env: world.env, encoding: 'utf8' }).stdout;
  };
  const tellOfBytecode = `const vm = require('node:vm');
    vm.Script = class extends vm.Script {
      constructor(...args) { super(...args); console.log(this.cachedDataRejected ? '(rejected)' : '(taken)'); }
    };`;
  const usual = searchAfter(tellOfBytecode);
  expect(usual).toContain('(taken)');
  expect(usual).not.toContain('(rejected)');
  const other = searchAfter(`${tellOfBytecode} Object.defineProperty(process, 'version', { value: 'v1.0.0' });`);
  expect(other).toContain('a walrus');
  expect(other).toBe(usual.replaceAll('(taken)\n', ''));
});
