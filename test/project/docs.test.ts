import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { Command } from 'commander';
import { split } from 'shlex';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { COMMANDS } from '../../cli/program.js';
import { demoArchive } from '../support/shared-archive.js';
import { World } from '../support/world.js';

const MANUAL = [
  'README.md',
  ...readdirSync('docs', { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name.replaceAll('\\', '/')}`),
];
const PAGES = [...MANUAL, 'CHANGELOG.md'];
const textOf = (page) => readFileSync(page, 'utf8');
const blocks = (language, pages = PAGES) =>
  pages.flatMap((page) =>
    [...textOf(page).matchAll(/^```(\w+)\n(.*?)^```/gms)]
      .filter((block) => block[1] === language)
      .map((block) => block[2]),
  );

const world = new World();
const demo = world.path('data/demo.duckdb');

async function stdoutOf(args) {
  const { status, stdout, stderr } = await world.call(args);
  expect(status, stderr).toBe(0);
  return stdout;
}

/** Runs a line of the docs on the demo, without its comment or redirection, and with a scratch folder for the team's. */
function deja(line) {
  return stdoutOf(['--demo', ...split(line.replace(/\s+(#|> \S+$).*/, '').replace('/team/history', 'team')).slice(1)]);
}

beforeAll(async () => world.copyArchive(await demoArchive(), demo));
afterAll(() => world.dispose());

// The others need another machine's archive, change the setup or wait for a client. Their own tests run them.
const runnable = (line) => /^deja-etl (?!import|forget|install|uninstall|hook-|mcp|ui)/.test(line);
const scripts = blocks('sh')
  .map((block) => block.split('\n').filter(runnable))
  .filter((lines) => lines.length > 0)
  .map((lines) => [lines[0], lines]);

test.each(scripts)('%s', async (_, lines) => {
  for (const line of lines) expect(await deja(line)).not.toBe('');
});

const transcripts = blocks('console').filter((block) => !block.startsWith('$ deja-etl run'));
test.each(transcripts.map((block) => block.slice(2).trimEnd().split('\n')))('%s', async (line, ...shown) => {
  const printed = (await deja(line)).split('\n');
  // A terminal cuts long lines, which a pipe does not.
  for (const [n, expected] of shown.entries())
    expect(printed[n]).toContain(expected.split('…').sort((a, b) => b.length - a.length)[0]);
});

test("the README's first run", async () => {
  const [, counts] = /^Read .* s(: .*)$/m.exec(textOf('README.md'));
  expect(await stdoutOf(['run', '--demo', '--db', 'first.duckdb'])).toContain(counts);
});

test.each(blocks('sql', ['docs/sql.md']))('%s', async (sql) => {
  expect((await world.open((db) => db.rows(sql), demo)).length).toBeGreaterThan(0);
});

test('the example of the library', async () => {
  mkdirSync(world.path('node_modules'));
  symlinkSync(resolve('.'), world.path('node_modules/deja-etl'), 'junction');
  world.write('example.mjs', blocks('js', ['docs/library.md'])[0]);
  const { stdout } = await promisify(execFile)(process.execPath, ['example.mjs'], { env: world.env, cwd: world.dir });
  expect(stdout).toBe(blocks('text', ['docs/library.md'])[0]);
});

test('the table of views names every column', async () => {
  const page = textOf('docs/sql.md');
  const names = (text) => [...text.matchAll(/`(\w+)`/g)].map(([, name]) => name);
  const common = /^_common_ is (.*)/m.exec(page)[1];
  const rows = page
    .split('## Views')[1]
    .split('## Kinds')[0]
    .split('\n')
    .filter((line) => line.startsWith('| `'));
  const views = await world.open(
    (db) =>
      db.rows(`SELECT table_name AS view, list(column_name ORDER BY column_index) AS columns FROM duckdb_columns()
      WHERE schema_name = 'main' AND NOT internal AND comment IS NOT NULL GROUP BY ALL`),
    demo,
  );
  expect(rows.map((row) => names(row.replace('_common_', common))).sort()).toEqual(
    views.map(({ view, columns }) => [view, ...columns]).sort(),
  );
});

test('every command is in the README, and every flag in some page', async () => {
  const everything = MANUAL.map(textOf).join('\n');
  const missing = [];
  for (const name of Object.values(COMMANDS).flatMap(Object.keys)) {
    const command = new Command(name);
    (await import(`../../cli/commands/${name}.ts`)).define(command);
    if (!textOf('README.md').includes(`\`${name}\``)) missing.push(name);
    missing.push(...command.options.map((option) => option.long).filter((flag) => !everything.includes(flag)));
  }
  expect(missing).toEqual([]);
});

test('links lead somewhere', () => {
  const anchors = (page) =>
    [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap((page) =>
    [
      ...textOf(page)
        .replace(/`[^`\n]+`/g, '')
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g),
    ]
      .filter(([, file, anchor]) => {
        const target = file === '' ? page : join(dirname(page), file);
        return !existsSync(target) || (anchor && !anchors(target).includes(anchor));
      })
      .map(([link]) => `${page} ${link}`),
  );
  expect(broken).toEqual([]);
});
