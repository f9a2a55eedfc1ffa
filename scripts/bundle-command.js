// Replaces the command that tsc wrote with a bundle. Node takes a millisecond or more to find and read each module, and
// a search would load two hundred of them. The library stays as tsc wrote it.
import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const COMMAND = 'dist/cli/main.js';
/** Modules of Node, native code, and large packages that one command needs. */
const APART = /^node:|^(@duckdb\/node-bindings|@modelcontextprotocol\/sdk|zod|linkedom|yaml)(\/|$)/;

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

const { metafile } = await build({
  entryPoints: [COMMAND],
  outfile: COMMAND,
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
  plugins: [requireApart],
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  metafile: true,
});
chmodSync(COMMAND, 0o755);

const folders = Object.keys(metafile.inputs).flatMap(
  (input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
);
const notices = [...new Set(folders)].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const texts = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  return [`${name} ${version} (${license})`, ...texts.map((file) => readFileSync(`${folder}/${file}`, 'utf8'))].join(
    '\n\n',
  );
});
writeFileSync('dist/cli/main.licenses.txt', notices.join('\n\n'));
