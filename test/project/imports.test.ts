import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

const LAYERS = [['cli'], ['web'], ['recall'], ['library'], ['query'], ['search'], ['sinks'], ['sources'], ['pipeline']];

const imports = LAYERS.flat().flatMap((folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .flatMap((name) => {
      const file = `${folder}/${name.replaceAll('\\', '/')}`;
      const specifiers = readFileSync(file, 'utf8').matchAll(/(?:from |import\()'([^']+)'/g);
      return [...specifiers].map(([, specifier]) => ({ folder, file, specifier }));
    }),
);

test('imports point down the layers', () => {
  const depth = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));
  const own = imports.filter(({ specifier }) => specifier.startsWith('.'));
  expect(own.length).toBeGreaterThan(100);
  expect(
    own.filter(({ folder, file, specifier }) => {
      const [target] = posix.join(posix.dirname(file), specifier).split('/');
      return target !== folder && depth(target) <= depth(folder);
    }),
  ).toEqual([]);
});

test('nothing imports a module for the network', () => {
  expect(imports.filter(({ specifier }) => /^(node:)?(https?|http2|net|tls|dns|dgram)\b/.test(specifier))).toEqual([]);
});
