import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type RunningViewer, startViewer } from '../support/viewer.js';
import { World } from '../support/world.js';
import { addressIn, seriousViolations, useBrowser } from './browser.js';

const POOL = '/sessions/junie:session-260915-140237-p7qx';
const POOL_TITLE = 'Connection pool exhausted under load';

const visit = useBrowser();
const world = new World();
let viewer: RunningViewer;
// There is no archive: `ui --demo` makes its own.
beforeAll(async () => {
  viewer = await startViewer(world, ['--demo']);
});
afterAll(async () => {
  await viewer.stop();
  world.dispose();
});

const open = (path: string) => visit(addressIn(viewer, path));
const texts = (page: Page, selector: string) => expect.poll(() => page.locator(selector).allInnerTexts());
const marked = (page: Page) => expect.poll(() => page.evaluate('[...(CSS.highlights.get("match") ?? [])].map(String)'));

async function saved(page: Page, button: string | RegExp): Promise<string> {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: button }).click(),
  ]);
  return readFileSync(await download.path(), 'utf8');
}

test('by keyboard alone, a half-typed search leads to the entry, and reload and Back keep the way', async () => {
  const { page, events } = await open('/');
  await page.waitForSelector('.row');
  expect(page.url()).not.toContain('token');
  await page.keyboard.press('/');
  await page.keyboard.type('leakDetectionThres');
  // A pause in the typing also finds hits.
  await page.waitForURL(/q=leakDetectionThres$/);
  await page.waitForSelector('.rows[aria-busy=false]');
  await texts(page, '.hit mark').toContain('leakDetectionThreshold');
  const title = await page.locator('.hit .clip').first().innerText();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await texts(page, 'h1').toEqual([title]);
  await marked(page).toContain('leakDetectionThreshold');

  await page.reload();
  await texts(page, '.target').toEqual([expect.stringContaining('leakDetectionThreshold')]);
  await page.keyboard.press('2');
  await expect.poll(() => page.title()).toBe('Files · deja-etl');
  await page.goBack();
  await texts(page, 'h1').toEqual([title]);
  await page.goBack();
  await texts(page, 'h1').toEqual([]);
  expect(await page.getByLabel('Search all sessions').inputValue()).toBe('leakDetectionThres');
  expect(events).toEqual([]);
});

test('a hit says that a correction found it', async () => {
  const { page } = await open('/?q=hikrai');
  await texts(page, '.hit .badge').toContain('found by a correction');
});

test('Enter opens the best hit, even before it has come', async () => {
  const { page } = await open('/');
  await page.waitForSelector('.row');
  await page.keyboard.press('Control+k');
  await page.keyboard.type('40 concurrent users\n');
  await texts(page, 'h1').toEqual([POOL_TITLE]);
});

test('a letter that is typed while the page is busy is not lost', async () => {
  const { page } = await open('/');
  await page.getByLabel('Search all sessions').evaluate(async (input: HTMLInputElement) => {
    const type = (value: string) => Object.assign(input, { value }).dispatchEvent(new InputEvent('input'));
    type('poo');
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(() => setTimeout(resolve))));
    // Longer than the pause after which a search starts.
    for (const end = performance.now() + 120; performance.now() < end; );
    type('pool');
  });
  await page.waitForURL(/q=pool$/);
});

test('search corrects a word, narrows, and says when nothing is left', async () => {
  const { page } = await open('/sessions?q=flywya+upgrade');
  await texts(page, '.rows-note a').toEqual(['flyway upgrade']);
  await page.getByLabel('Time').selectOption('dates');
  await page.getByLabel('Until').fill('2001-01-01');
  await texts(page, '.rows h2').toEqual(['No session matches']);
});

test('the list narrows as the command does', async () => {
  const { page } = await open('/sessions');
  await page.getByLabel('Project').selectOption('forecast');
  await page.getByLabel('Source').selectOption('AI Assistant');
  const { sessions } = await viewer.json('/api/sessions?project=forecast&source=jetbrains');
  expect(sessions.length).toBeGreaterThan(0);
  await texts(page, '.rows .row-title > .clip').toEqual(sessions.map(({ title }) => title));
});

test('a transcript folds, colours, filters, finds and copies', async () => {
  const { page } = await open(POOL);
  await texts(page, '.diff-line.add .hljs-number').toContain('20');
  await texts(page, '.entry-command .badge').toEqual(['exit 1']);
  expect(await page.locator('.entry-thought .prose').count()).toBe(0);

  await page.keyboard.press('Control+f');
  await page.keyboard.type('POOL THAT IS TOO');
  await texts(page, '.entry-thought .prose').toEqual([expect.stringContaining('pool that is too')]);
  await texts(page, '.find [role=status]').toEqual(['1/1']);
  await marked(page).toContain('pool that is too');

  await page.getByRole('button', { name: 'Failures' }).click();
  await texts(page, '.entry').toEqual([
    expect.stringContaining('Checkout returns 500s'),
    expect.stringContaining('BUILD FAILED'),
  ]);
  await page.getByLabel('Copy the command').click();
  await expect.poll(() => page.evaluate('navigator.clipboard.readText()')).toBe('./gradlew loadTest');
});

test("a session's header gives what the commands print", async () => {
  const { page } = await open(POOL);
  const printed = (...args: string[]) => world.cli([...args, 'p7qx', '--demo']).stdout;
  await page.getByRole('button', { name: 'Resume', exact: true }).click();
  await texts(page, '.menu pre').toEqual([printed('resume').trim()]);
  await page.getByRole('button', { name: 'Export' }).click();
  await page.getByRole('button', { name: 'Copy the brief' }).click();
  const brief = printed('show', '--format', 'brief');
  await expect.poll(() => page.evaluate('navigator.clipboard.readText()')).toBe(brief);
  expect(await saved(page, /Save the patch/)).toBe(printed('show', '--format', 'patch'));
  expect(await saved(page, /Save as a page/)).toBe(printed('show', '--format', 'html'));
});

test("a session's changed file leads to its history, and back to the edit", async () => {
  const { page } = await open(POOL);
  await page.getByRole('button', { name: 'Changed files' }).click();
  await page.getByRole('link', { name: 'The changes of Pool.kt' }).click();
  await texts(page, '.asked').toContainEqual(expect.stringContaining('Checkout returns 500s'));
  await texts(page, '.diff-line.add').toContainEqual(expect.stringContaining('maximumPoolSize = 20'));
  await page.getByRole('link', { name: POOL_TITLE }).click();
  await texts(page, '.target .step-name').toEqual(['Edited']);
});

test('an error that recurs, or one that is pasted, leads to its fix', async () => {
  const { page } = await open('/errors');
  await page.getByRole('link', { name: /ModuleNotFoundError.*2× in 2 sessions/ }).click();
  await texts(page, '.fix:first-child .fix-step a').toEqual(['Failed', 'Ran', 'Ran again']);
  await page.getByLabel('An error').fill('HikariPool-7 - Connection is not available, request timed out after 5ms');
  await page.keyboard.press('Control+Enter');
  await texts(page, '.fix h2').toEqual([POOL_TITLE]);
  await texts(page, '.fix .diff-line.add').toContainEqual(expect.stringContaining('maximumPoolSize = 20'));
});

test('the overview has the figures of `stats`, and a bar leads to its sessions', async () => {
  const { page, events } = await open('/overview?count=cost&period=month');
  const { total, groups } = JSON.parse(world.cli(['stats', '--demo', '--json', '--by', 'project']).stdout);
  const dollars = ({ estimated_cost_usd, estimated_calls }) =>
    `${estimated_calls > 0 ? '~' : ''}$${estimated_cost_usd.toFixed(2)}`;
  await texts(page, '.tiles dt + dd').toEqual(
    expect.arrayContaining([String(total.sessions), String(total.prompts), dollars(total)]),
  );
  await texts(page, '.by-project .amount').toEqual(groups.map(dollars));
  await texts(page, '.cost-notes').toEqual([expect.stringContaining('~ marks an estimate: list prices of')]);
  await page.locator('.bar-chart rect', { hasText: 'shop, Sep 2026' }).click();
  await page.locator('.by-project .row', { hasText: 'shop' }).click();
  await texts(page, '.by-session .row .clip').toEqual([POOL_TITLE]);
  await page.locator('.by-session .row').click();
  await texts(page, 'h1').toEqual([POOL_TITLE]);
  expect(events).toEqual([]);
});

test('SQL completes, runs, saves CSV, and its rows open transcripts', async () => {
  const { page, events } = await open('/sql');
  await page.getByLabel('SQL query').click();
  await page.keyboard.type('FROM commands SELECT exit_c');
  await texts(page, '.cm-completionLabel').toContain('exit_code');
  await page.getByLabel('SQL query').fill("SELECT entry_id FROM commands WHERE output LIKE '%HikariPool-1%'");
  await page.keyboard.press('Control+Enter');
  const link = page.locator('.result a');
  const id = await link.innerText();
  expect(await saved(page, 'CSV')).toBe(`entry_id\n${id}\n`);
  await link.click();
  await texts(page, '.target').toEqual([expect.stringContaining('HikariPool-1')]);
  await page.goBack();
  await texts(page, '.result a').toEqual([id]);
  expect(events).toEqual([]);
});

test('a query can be cancelled, and a wrong one says why', async () => {
  const { page } = await open('/sql?q=SELECT sum(hash(a.range, b.range)) FROM range(10000000) a, range(10000000) b');
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await page.getByRole('button', { name: 'Cancel' }).click();
  await texts(page, '.console-tools [role=status]').toEqual(['Cancelled']);
  await page.getByLabel('SQL query').fill('SELECT titel FROM sessions');
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await texts(page, '[role=alert]').toEqual([expect.stringContaining('"titel" not found')]);
});

test.each([
  ['/sessions?q=pool', '.hit'],
  [POOL, '.hljs-keyword'],
  ['/files?path=Pool.kt', '.diff-line'],
  ['/errors?error=HikariPool-1 - Connection is not available', '.fix'],
  ['/overview', '.by-session .row'],
  ['/sql?q=FROM sessions LIMIT 3', '.result'],
  ['/status', '.sources a'],
])('%s is accessible in light and dark, and fits half a screen', async (path, drawn) => {
  const { page, events } = await open(path);
  if (path.startsWith('/sql')) await page.getByRole('button', { name: 'Run', exact: true }).click();
  await page.waitForSelector(drawn);
  expect(await seriousViolations(page)).toEqual([]);
  await page.getByLabel('Switch between light and dark').click();
  await page.setViewportSize({ width: 700, height: 800 });
  expect(await page.evaluate('getComputedStyle(document.body).backgroundColor')).toBe('rgb(23, 24, 27)');
  expect(await seriousViolations(page)).toEqual([]);
  expect(await page.evaluate('document.querySelector("main").scrollWidth + 66')).toBe(700);
  expect(await page.locator(drawn).first().isVisible()).toBe(true);
  expect(events).toEqual([]);
});
