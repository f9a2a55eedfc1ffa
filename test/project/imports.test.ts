import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

const LAYERS = ['cli', 'web', 'recall', 'library', 'display', 'query', 'search', 'sinks', 'sources', 'pipeline'];
const ABOVE_THE_LIBRARY = ['cli', 'web', 'recall'];
const BEHIND_THE_LIBRARY = ['query', 'search', 'sinks'];

const IMPORT = /^(?:import|export)( type)?\b[^;'=]*? from '([^']+)'|\bimport[( ]\s*['`]([^'`]+)/gm;

/** Static and dynamic imports, and re-exports. Only `import type` leaves nothing behind at run time. */
function importsOf(file: string, text: string) {
  return [...text.matchAll(IMPORT)].map(([whole, type, named, dynamic]) => {
    const specifier = named ?? dynamic;
    const path = specifier.startsWith('.') ? posix.join(posix.dirname(file), specifier) : null;
    const target = path?.split('/')[0] ?? null;
    return {
      file,
      folder: file.split('/')[0],
      specifier,
      path,
      target,
      onlyTypes: type !== undefined,
      onDemand: whole.startsWith('import('),
    };
  });
}

const imports = LAYERS.flatMap((folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => `${folder}/${name.replaceAll('\\', '/')}`)
    .flatMap((file) => importsOf(file, readFileSync(file, 'utf8'))),
);

test('every form of import is seen', () => {
  const text = `import type { A } from '../query/a.js';
import {
  type B,
} from '../search/b.js';
export { c } from '../sinks/c.js';
import '../web/d.js';
const { e } = await import(
  '../library/e.js'
);`;
  expect(importsOf('cli/x.ts', text).map(({ target, onlyTypes, onDemand }) => [target, onlyTypes, onDemand])).toEqual([
    ['query', true, false],
    ['search', false, false],
    ['sinks', false, false],
    ['web', false, false],
    ['library', false, true],
  ]);
});

test('imports point down the layers', () => {
  const own = imports.filter(({ target }) => target !== null);
  expect(own.length).toBeGreaterThan(100);
  expect(own.filter(({ folder, target }) => LAYERS.indexOf(target) < LAYERS.indexOf(folder))).toEqual([]);
});

// Biome's `noImportCycles` finds files that import each other in a circle.
test('at most 25 files import on demand', () => {
  const files = [...new Set(imports.filter(({ onDemand }) => onDemand).map(({ file }) => file))];
  expect(files).toContain('cli/program.ts');
  expect(files.length, files.join('\n')).toBeLessThanOrEqual(25);
});

/** The files that `entry` leads to by the imports that `counts`, and the packages that they import. */
function reachedFrom(entry: string, extension: string, counts = (_) => true) {
  const files = new Set([entry]);
  const packages = [];
  for (const file of files) {
    for (const { specifier, path } of importsOf(file, readFileSync(file, 'utf8')).filter(counts)) {
      if (path === null) packages.push(specifier);
      else files.add(path.replace(/\.js$/, extension));
    }
  }
  return { files, packages };
}

test('the command line, the viewer and recall reach the database only through the library', () => {
  const atRunTime = ({ onlyTypes }) => !onlyTypes;
  const loadsDuckDb = (file) =>
    reachedFrom(file, '.ts', atRunTime).packages.some((name) => name.startsWith('@duckdb/'));
  expect(['query/sql.ts', 'search/text/terms.ts'].map(loadsDuckDb)).toEqual([true, false]);
  const reaching = imports
    .filter(atRunTime)
    .filter(({ folder }) => ABOVE_THE_LIBRARY.includes(folder))
    .filter(({ specifier, target, path }) =>
      BEHIND_THE_LIBRARY.includes(target)
        ? loadsDuckDb(path.replace(/\.js$/, '.ts'))
        : specifier.startsWith('@duckdb/'),
    );
  expect(reaching).toEqual([]);
});

test('only the server of the viewer and the download of the model import a module for the network', () => {
  const network = /^(node:)?(https?|http2|net|tls|dns|dgram)\b|^@hono\/node-server|^undici/;
  const importers = imports.filter(({ specifier, onlyTypes }) => network.test(specifier) && !onlyTypes);
  expect(importers.map(({ file, specifier }) => [file, specifier])).toEqual([
    ['web/server/server.ts', '@hono/node-server'],
    ['recall/install/meaning/download.ts', 'undici'],
  ]);
});

test("the package's types need none of DuckDB's", () => {
  const { files, packages } = reachedFrom('dist/library/index.d.ts', '.d.ts');
  expect(files).toContain('dist/library/archive/archive.d.ts');
  expect(packages.filter((name) => name.startsWith('@duckdb/'))).toEqual([]);
});

test('what the library imports is installed with it, and nothing is installed that only a bundle needs', () => {
  const packageOf = (specifier) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0];
  const installed = Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies);
  const ofLibrary = reachedFrom('library/index.ts', '.ts')
    .packages.filter((name) => !name.startsWith('node:'))
    .map(packageOf);
  expect(ofLibrary.filter((name) => !installed.includes(name))).toEqual([]);
  expect(installed.filter((name) => !ofLibrary.includes(name))).toEqual([]);
});
