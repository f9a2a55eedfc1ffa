// Replaces the command that tsc wrote with a bundle. Node takes a millisecond or more to find and read each module, and
// a search would load two hundred of them. The library stays as tsc wrote it.
import { chmodSync, copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build } from 'esbuild';
import { writeLicenses } from './licenses.js';

const COMMAND = 'dist/cli/main.js';
const BUNDLE = 'dist/cli/bundle.cjs';
/** Bundles of their own, which no other command has to read. They hold packages that are not installed with ours. */
const VIEWER = ['server/server.js', 'server/sql-process.js', 'server/update-process.js', 'transcript/document.js'];
/** Modules of Node, native code, and large packages that one command needs. */
const APART =
  /^node:|^(@duckdb\/node-bindings|@modelcontextprotocol\/sdk|zod|linkedom|node-sqlite3-wasm|toml-eslint-parser|yaml)(\/|$)/;

/** An `import` would be hoisted to the top of the bundle, and every command would pay for it. A `require` stays put. */
const requireApart = {
  name: 'require-apart',
  setup(bundler) {
    bundler.onResolve({ filter: APART }, ({ path, namespace }) =>
      namespace === 'apart' ? { path, external: true } : { path, namespace: 'apart' },
    );
    bundler.onLoad({ filter: /./, namespace: 'apart' }, ({ path }) => ({
      contents: `module.exports = require('${path}');`,
    }));
  },
};

const importViewerApart = {
  name: 'import-viewer-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\.\// }, ({ path, resolveDir }) => {
      const name = VIEWER.find((each) => resolve('dist/web', each) === join(resolveDir, path));
      return name && { path: `#web/${name}`, external: true };
    });
  },
};

async function bundle(options) {
  const { metafile } = await build({
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    // The `main` of jsonc-parser hides its imports from a bundler.
    mainFields: ['module', 'main'],
    // `node --enable-source-maps` gives a readable stack trace.
    minify: true,
    sourcemap: true,
    sourcesContent: false,
    lineLimit: 500,
    external: ['@observablehq/plot'],
    plugins: [requireApart, importViewerApart],
    metafile: true,
    ...options,
  });
  for (const [output, { inputs }] of Object.entries(metafile.outputs)) {
    if (output.endsWith('js')) writeLicenses(output.replace(/c?js$/, 'licenses.txt'), Object.keys(inputs));
  }
}

/** Compiles every function now, as `launcher.js` will wrap them. V8 would otherwise leave each until its first call. */
function writeCodeCache(file) {
  setFlagsFromString('--no-lazy');
  const script = new Script(`(module) => {${readFileSync(file, 'utf8')}\n}`);
  // A cache is accepted only under the flags that it was taken under.
  setFlagsFromString('--lazy');
  writeFileSync(`${file}.cache`, script.createCachedData());
}

// Only a script has a code cache, and a cached one cannot import. So the launcher lends it what a module would have.
await bundle({
  entryPoints: [COMMAND],
  outfile: BUNDLE,
  define: { 'import.meta.url': 'launcherUrl' },
  banner: { js: "'use strict'; module.exports = async (require, launcherUrl, loader) => {" },
  footer: { js: '};' },
});
// The new name is as long as the old one, so the source map still fits.
writeFileSync(BUNDLE, readFileSync(BUNDLE, 'utf8').replace(/\bimport(?=\(")/g, 'loader'));
writeCodeCache(BUNDLE);
copyFileSync('scripts/launcher.js', COMMAND);
chmodSync(COMMAND, 0o755);

await bundle({
  entryPoints: VIEWER.map((name) => `dist/web/${name}`),
  outdir: 'dist/web',
  allowOverwrite: true,
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
});
