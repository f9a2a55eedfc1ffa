import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { EXAMPLES } from '../../web/page/sql/examples.js';

const built = (name) => readFileSync(`dist/web/page/${name}`);

test('the first view is at most 150 kB gzipped', () => {
  const names = new Set(['index.html']);
  // What the HTML and the stylesheet name, and static imports. `import()` is on demand.
  for (const name of names) {
    const references = String(built(name)).matchAll(/(?:"\/assets\/|url\("\.\/|(?:from|import)"\.\/)([\w.-]+)"/g);
    for (const [, next] of references) names.add(next);
  }
  const onDemand = readdirSync('dist/web/page').filter((name) => !names.has(name));
  expect([...names].join()).toMatch(/main\.js.*\.woff2/);
  for (const part of ['highlight', 'overview-view', 'sql-view']) expect(onDemand.join()).toContain(part);
  expect([...names].reduce((sum, name) => sum + gzipSync(built(name)).length, 0)).toBeLessThanOrEqual(150_000);
});

test('the page comes with the licences of its packages', () => {
  for (const name of ['preact', 'markdown-it', '@codemirror/view', '@fontsource-variable/inter']) {
    expect(String(built('licenses.txt'))).toMatch(new RegExp(`^${name} \\d`, 'm'));
  }
});

test('the editor offers the recipes of the docs', () => {
  const recipes = [...readFileSync('docs/sql.md', 'utf8').matchAll(/^```sql\n(.*?)\n```/gms)].map(([, sql]) => sql);
  expect(Object.values(EXAMPLES).slice(1)).toEqual(recipes);
});
