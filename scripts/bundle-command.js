// Bundles the command from what tsc wrote. Node takes a millisecond or so to find and read a module, and a search would
// load three hundred. Each `import()` starts a chunk, so a command reads little more than the code that it runs.
// The chunks are CommonJS, which Node loads much sooner. Hence Rolldown: esbuild splits only ES modules.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'rolldown';
import { viteDynamicImportVarsPlugin, viteImportGlobPlugin } from 'rolldown/experimental';
import { writeLicenses } from './licenses.js';
import { writeBytecode } from './write-bytecode.js';

/** Small modules that hooks share with commands. Each would be a chunk, and a hook's time is mostly that of finding files. */
const EVERY_HOOK =
  /dist[\\/].*[\\/](?:hooks[\\/](?:answer|stamps)|settings[\\/]folders|safe-text|typed-paths)\.js$|pipeline[\\/](?:errors|outcome)\.js$|cli[\\/]hook-help\.js$/;

const { output } = await build({
  input: [
    'dist/cli/main.js',
    'dist/cli/hooks.js',
    'dist/library/background/background-process.js',
    'dist/library/write/threads/unit-thread.js',
    'dist/search/index/segment-worker.js',
    'dist/web/server/live-process.js',
    'dist/web/server/sql-process.js',
    'dist/web/server/update-process.js',
  ],
  platform: 'node',
  // The first two find compiled code beside their own files. linkedom does without the third.
  external: ['@duckdb/node-bindings', 'node-sqlite3-wasm', 'canvas'],
  // The `main` of jsonc-parser hides its imports from a bundler.
  resolve: { mainFields: ['module', 'main'] },
  // They follow the `import()` that finds a command's file by its name.
  plugins: [viteDynamicImportVarsPlugin({ sourcemap: true }), viteImportGlobPlugin({ sourcemap: true })],
  transform: { target: 'node20.12' },
  output: {
    dir: 'dist/bundle',
    cleanDir: true,
    format: 'cjs',
    dynamicImportInCjs: false,
    entryFileNames: '[name].cjs',
    chunkFileNames: '[name]-[hash].cjs',
    codeSplitting: { groups: [{ name: 'common', test: EVERY_HOOK }] },
    minify: true,
    // `node --enable-source-maps` gives a readable stack trace.
    sourcemap: true,
    sourcemapExcludeSources: true,
  },
});
const modules = output.flatMap(({ moduleIds = [] }) => moduleIds);
writeLicenses('dist/bundle/licenses.txt', modules);
writeBytecode('dist/bundle');

// The bundle takes the place of what is no part of the library.
for (const folder of ['cli', 'web', 'recall']) rmSync(`dist/${folder}`, { recursive: true });
// Agents' settings and nightly jobs name this path. As CommonJS, it spares Node starting its loader of ES modules.
mkdirSync('dist/cli');
writeFileSync('dist/cli/package.json', '{ "type": "commonjs" }\n');
writeFileSync('dist/cli/main.js', readFileSync('scripts/start-command.cjs'), { mode: 0o755 });
