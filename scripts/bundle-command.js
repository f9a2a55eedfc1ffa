// Replaces the command that tsc wrote with a bundle. Node takes a millisecond or more to find and read each module, and
// a search would load two hundred of them. The library stays as tsc wrote it.
import { chmodSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { writeLicenses } from './licenses.js';

const COMMAND = 'dist/cli/main.js';
/** Bundles of their own, which no other command has to read. They hold packages that are not installed with ours. */
const VIEWER = ['server/server.js', 'server/sql-process.js', 'server/update-process.js', 'transcript/document.js'];
/** Modules of Node, native code, and large packages that one command needs. */
const APART = /^node:|^(@duckdb\/node-bindings|@modelcontextprotocol\/sdk|zod|linkedom|node-sqlite3-wasm|yaml)(\/|$)/;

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

const { metafile } = await build({
  entryPoints: [COMMAND, ...VIEWER.map((name) => `dist/web/${name}`)],
  outdir: 'dist',
  allowOverwrite: true,
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // The `main` of jsonc-parser hides its imports from a bundler.
  mainFields: ['module', 'main'],
  // Parsing it is a tenth of a search. `node --enable-source-maps` gives a readable stack trace.
  minify: true,
  sourcemap: true,
  sourcesContent: false,
  lineLimit: 500,
  external: ['@observablehq/plot'],
  plugins: [requireApart, importViewerApart],
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  metafile: true,
});
chmodSync(COMMAND, 0o755);

for (const [output, { inputs }] of Object.entries(metafile.outputs)) {
  if (output.endsWith('.js')) writeLicenses(output.replace(/js$/, 'licenses.txt'), Object.keys(inputs));
}
