// Replaces the command that tsc wrote with a bundle. Node takes a millisecond or more to find and read each module, and
// a search would load two hundred of them. The library stays as tsc wrote it.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const COMMAND = 'dist/cli/main.js';
/** Beside `commands/`, so that paths relative to a command's own file still hold. */
const CHUNKS = 'chunks';
/** Packages that runs, searches or hooks wait for. The others are loaded from node_modules. */
const BUNDLED = ['@duckdb/node-api', 'commander', 'env-paths', 'ix', 'picocolors', 'shlex', 'stemmer'];

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
rmSync(`dist/cli/${CHUNKS}`, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: [COMMAND],
  outdir: 'dist/cli',
  allowOverwrite: true,
  chunkNames: `${CHUNKS}/[name]-[hash]`,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: ['@duckdb/node-bindings', ...Object.keys(dependencies).filter((name) => !BUNDLED.includes(name))],
  // Bundled CommonJS code calls `require`, which a module lacks.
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
writeFileSync(`dist/cli/${CHUNKS}/LICENSES.txt`, notices.join('\n\n'));
