import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { parseHTML } from 'linkedom';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import * as c from '../../../fixtures/claude-log.js';
import { change, changed, indexRow, jsonl, live, prompt, T0, terminal, usage } from '../../../fixtures/stores.js';
import { parseFilter } from '../../../query/filter.js';
import type { FilterOptions } from '../../../query/filter-options.js';
import { type Report, readReport } from '../../../query/stats/report.js';
import { scopeOf } from '../../../query/stats/stats-scope.js';
import { reportPage } from '../../../web/report/page.js';
import { reportTarget, writeReport } from '../../../web/report/report-file.js';
import { MARKUP, writeHostileHistory } from '../../support/hostile-history.js';
import { newWorld, World } from '../../support/world.js';

const DAY = 86_400_000;
const world = new World();

beforeAll(async () => {
  const make = (id: string, exitCode: number) => terminal(id, 'make', { exitCode });
  const edit = (id: string, path: string) => changed(id, change(path, `${id}\n`, 'new\n'));
  const sessions = {
    shop: [
      make('a', 1),
      make('b', 1),
      make('c', 0),
      terminal('d', 'ls'),
      edit('e', 'x.c'),
      edit('f', 'x.c'),
      usage('m', 1, 1, 1),
    ],
    blog: [make('a', 2), edit('e', 'x.c'), usage('m', 2, 1, 1)],
    free: [terminal('a', 'ls'), usage('local', 0, 1, 1)],
  };
  for (const [n, [name, blocks]] of Object.entries(sessions).entries()) {
    world.junie(name, [prompt('p', `Work on ${name}`), ...blocks.map((block) => live(block))], T0 + n * 40 * DAY);
  }
  world.write('junie/index.jsonl', jsonl(Object.keys(sessions).map((name) => indexRow(name, `/work/${name}`))));
  await world.run();
});
afterAll(() => world.dispose());

function reportOf(from: World, options: FilterOptions = {}): Promise<Report> {
  return from.open(async (db) => {
    await db.script("SET TimeZone = 'UTC'");
    return readReport(await scopeOf({ db, archive: 'laptop', pricesDate: async () => null }, parseFilter(options)));
  });
}

const pageOf = (report: Report): string => reportPage(report, { selection: [], demo: false, writtenAt: new Date(T0) });

/** The text of each card, by its heading. */
function cards(page: string): Record<string, string> {
  const sections = [...parseHTML(page).document.querySelectorAll('section')];
  return Object.fromEntries(sections.map((card) => [card.querySelector('h2')?.textContent, card.textContent ?? '']));
}

test('it ranks commands and files within their project, and sessions by cost', async () => {
  const report = await reportOf(world);
  expect(report.failingCommands).toEqual([
    { command: 'make', other_commands: 0, error: null, project: 'shop', runs: 3, failures: 2 },
    { command: 'make', other_commands: 0, error: null, project: 'blog', runs: 1, failures: 1 },
  ]);
  expect(report.editedFiles).toEqual([
    { path: 'x.c', project: 'shop', edits: 2, lines_added: 2, lines_removed: 2 },
    { path: 'x.c', project: 'blog', edits: 1, lines_added: 1, lines_removed: 1 },
  ]);
  expect(cards(pageOf(report))['Most expensive sessions']).toMatch(/Work on blog\$2\.00.*junie:blog.*junie:shop/s);
});

test('an estimate puts its mark on no logged cost beside it', async () => {
  const mixed = newWorld();
  mixed.junie('logged', [prompt('p', 'Logged'), live(usage('m', 2, 1, 1))]);
  const counts = { model: 'claude-opus-4-5', usage: { input_tokens: 200_000, output_tokens: 0 } };
  mixed.write(
    `claude/${c.PROJECT}/listed.jsonl`,
    c.log('listed', [c.user('u', 'Listed'), c.answer('a', 'Done.', counts)]),
  );
  await mixed.run({ claudeRoots: [mixed.path('claude')] });
  const shown = cards(pageOf(await reportOf(mixed)));
  expect(shown['Estimated cost by model']).toMatch(/m67%\$2\.00.*33%~\$1\.00/);
  expect(shown['Estimated cost over time']).toContain('m, 1 Sep 2026: $2.00');
  expect(shown['Estimated cost over time']).toContain('4-5, 1 Sep 2026: ~$1.00');
  expect(shown['Estimated cost over time']).not.toContain('Aug');
});

test('bars are weeks from Monday over a few months, and days within two', async () => {
  const { span, promptsByProject, hours } = await reportOf(world);
  expect(span).toEqual({ first: '2026-09-01', last: '2026-11-20', active_days: 3, period: 'week' });
  expect(promptsByProject.map(({ start }) => start)).toEqual(['2026-08-31', '2026-10-05', '2026-11-16']);
  expect(hours[0]).toEqual({ weekday: 2, hour: 10, prompts: 1 });
  expect((await reportOf(world, { until: '2026-10' })).span?.period).toBe('day');
});

test('a day begins at its own midnight in a zone that is three quarters of an hour off', async () => {
  const late = newWorld();
  const midnight = Date.parse('2026-09-01T00:00:00+05:45');
  late.junie('before', [prompt('p', 'Before')], midnight - 60_000);
  late.junie('after', [prompt('p', 'After')], midnight + 60_000);
  await late.run();
  const { span } = await reportOf(late, { zone: 'Asia/Kathmandu' });
  expect(span).toMatchObject({ first: '2026-08-31', last: '2026-09-01', active_days: 2 });
});

test('without cost, failures or edits, it says so and shows prompts', async () => {
  const shown = cards(pageOf(await reportOf(world, { project: 'free' })));
  expect(shown['Prompts by model']).toContain('No cost was recorded');
  expect(shown['Commands that fail most']).toContain('No command failed.');
  expect(shown['Most edited files']).toContain('No files were edited.');
  expect(shown['Longest sessions']).toContain('junie:free');
  expect(Object.keys(cards(pageOf(await reportOf(world, { project: 'absent' }))))).toEqual(['Nothing to report']);
});

test('wild clocks, missing times and many projects still give a small page', async () => {
  const odd = newWorld();
  const starts = [DAY, Date.UTC(2200, 0), ...Array.from({ length: 10 }, () => T0)];
  for (const [n, start] of starts.entries()) odd.junie(`s${n}`, [prompt('p', 'Go'), live(usage('m', 1, 1, 1))], start);
  odd.write('junie/index.jsonl', jsonl(starts.map((_, n) => indexRow(`s${n}`, `/work/p${n}`))));
  odd.write('junie/timeless/events.jsonl', jsonl([prompt('p', 'When?')]));
  await odd.run();
  const page = pageOf(await reportOf(odd));
  expect(cards(page).Activity).toContain('Prompts each year');
  expect(cards(page)['Cost by project']).toContain('other projects');
  expect(page).not.toMatch(/NaN|undefined|Invalid/);
  expect(page.length).toBeLessThan(200_000);
});

test('stored text is escaped, cut and cleared of controls', async () => {
  const hostile = newWorld();
  writeHostileHistory(hostile);
  await hostile.run();
  const page = pageOf(await reportOf(hostile));
  for (const text of [...MARKUP.filter((text) => text.includes('<')), '\u001b', '\u202e', 'W'.repeat(301)])
    expect(page).not.toContain(text);
  expect(parseHTML(page).document.querySelectorAll('img, script, iframe, [onmouseover]')).toHaveLength(0);
  for (const text of MARKUP) expect(cards(page)['Commands that fail most']).toContain(text);
});

test('an export without content gives the same totals, and a page without text', async () => {
  expect((await world.call(['export', 'team', '--no-content'])).status).toBe(0);
  const { stdout } = await world.call([
    'report',
    '--parquet',
    'team',
    '--project',
    'shop',
    '--out',
    'team.html',
    '--json',
  ]);
  expect(JSON.parse(stdout).total).toEqual((await reportOf(world, { project: 'shop' })).totals);
  const shown = cards(world.read('team.html'));
  expect(shown['Commands that fail most']).toContain('without content');
  expect(shown['Most expensive sessions']).toMatch(/Untitled.*junie:shop/s);
});

describe('the file', () => {
  test('is private, even in place of one that was not', async () => {
    world.write('deja-etl-report.html', 'old');
    chmodSync(world.path('deja-etl-report.html'), 0o644);
    const { file, total } = JSON.parse((await world.call(['report', '--json', '--project', 'shop'])).stdout);
    expect([file, total.sessions]).toEqual([world.path('deja-etl-report.html'), 1]);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(world.read(file)).toContain('<li>project shop</li>');
  });

  test('never replaces the archive', async () => {
    const before = readFileSync(world.db);
    symlinkSync(world.db, world.path('link.html'));
    const { status, stderr } = await world.call(['report', '--out', 'link.html']);
    expect([status, stderr]).toEqual([2, expect.stringContaining('link.html is the archive')]);
    expect(readFileSync(world.db).equals(before)).toBe(true);
  });

  test.each([
    ['data/history.duckdb', 'is the archive'],
    ['data/history.duckdb.wal', 'one of its files'],
    ['junie/shop/events.jsonl', 'only an .html file is replaced'],
    ['junie', 'is a folder'],
  ])('is not %s', (out, reason) => {
    expect(() => reportTarget(world.path(out), world.db)).toThrow(reason);
  });

  test('gets its folder made, and a failure leaves nothing behind', () => {
    writeReport(reportTarget(world.path('out/new/page.html'), world.db), 'page');
    expect(() => writeReport(world.path('out/new'), 'page')).toThrow('Cannot write');
    expect(readdirSync(world.path('out'), { recursive: true })).toEqual(['new', 'new/page.html']);
  });
});
