import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import * as s from '../../fixtures/stores.js';
import { type RunningViewer, startViewer } from '../support/viewer.js';
import { World } from '../support/world.js';
import { addressIn, type PageOptions, seriousViolations, useBrowser } from './browser.js';

const RUNAWAY = 'SELECT sum(hash(a.range, b.range)) FROM range(10000000) a, range(10000000) b';
const MANY = 'SELECT range AS n, session_id, repeat(upper(text), 20) AS long FROM entries, range(500) ORDER BY n';

const visit = useBrowser();
const world = new World();
let viewer: RunningViewer;

beforeAll(async () => {
  world.junie('first', [s.prompt('p', 'a walrus')]);
  await world.run();
  viewer = await startViewer(world, ['--no-update']);
});
afterAll(async () => {
  await viewer.stop();
  world.dispose();
});

/** `sent` gathers the queries that reach the server. */
async function open(q: string, options?: PageOptions) {
  const { page, events } = await visit(addressIn(viewer, '/sql'), options);
  const sent: string[] = [];
  page.on('request', (request) => request.url().includes('/api/sql') && sent.push(request.postDataJSON().sql));
  await page.goto(new URL(`/sql?${new URLSearchParams({ q })}`, viewer.url).href);
  await page.waitForSelector('.cm-content:focus');
  return { page, events, sent };
}

const texts = (page: Page, selector: string) => expect.poll(() => page.locator(selector).allTextContents());
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });

async function leaveAndReturn(page: Page): Promise<void> {
  await page.getByRole('link', { name: 'Files', exact: true }).click();
  await page.waitForSelector('.console', { state: 'detached' });
  await page.getByRole('link', { name: 'SQL', exact: true }).click();
}

test('a draft and the rows outlast an opened row and another view, and the draft a reload', async () => {
  const { page, events, sent } = await open(MANY);
  await page.keyboard.press('Control+Enter');
  await button(page, 'Show more').click();
  const row = page.locator('tbody tr').nth(300);
  await row.locator('summary').click();
  await page.getByLabel('SQL query').fill('SELECT 2');
  await texts(page, '.result-notes').toEqual([expect.stringContaining('before your edit')]);
  await row.locator('a').scrollIntoViewIfNeeded();
  await page.evaluate('new Promise(requestAnimationFrame)');
  const place = await row.boundingBox();
  await row.locator('a').click();
  await texts(page, 'h1').toEqual(['a walrus']);
  await page.goBack();
  await expect.poll(() => row.boundingBox()).toEqual(place);
  await texts(page, '.cm-line').toEqual(['SELECT 2']);
  await leaveAndReturn(page);
  await expect.poll(() => row.boundingBox()).toEqual(place);

  await page.reload();
  await texts(page, '.cm-line').toEqual(['SELECT 2']);
  await texts(page, '.notice h2').toEqual(['Run the query to see its rows']);
  const stored = await page.evaluate('JSON.stringify([localStorage, sessionStorage, history.state])');
  expect(stored).not.toContain('A WALRUS');
  expect(sent).toEqual([MANY]);
  expect(events).toEqual([]);
});

test('Back and Forward go from query to query, with their rows', async () => {
  const { page, sent } = await open('SELECT 1');
  await page.keyboard.press('Control+Enter');
  await texts(page, '.result td').toEqual(['1']);
  await page.keyboard.type('23');
  await page.keyboard.press('Control+Enter');
  await texts(page, '.result td').toEqual(['123']);
  await page.goBack();
  await texts(page, '.cm-line, .result td').toEqual(['SELECT 1', '1']);
  await page.goForward();
  await texts(page, '.cm-line, .result td').toEqual(['SELECT 123', '123']);
  expect(sent).toEqual(['SELECT 1', 'SELECT 123']);
});

test('Enter makes a new line, and Tab completes or else leaves the editor', async () => {
  const { page } = await open('');
  await page.keyboard.type('select title');
  await texts(page, '.cm-completionLabel').toContain('title');
  await page.keyboard.press('Enter');
  await page.keyboard.type('from proposed_e');
  await texts(page, '.cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) .cm-completionLabel').toEqual([
    'proposed_edits',
  ]);
  await page.keyboard.press('Tab');
  await texts(page, '.cm-line').toEqual(['select title', 'from proposed_edits']);
  await page.keyboard.press('Shift+Tab');
  await texts(page, 'button:focus').toEqual([' CSV']);
  await page.keyboard.press('Tab');
  await page.keyboard.press('Control+Enter');
  await page.waitForSelector('.query-error');
  await page.keyboard.press('Tab');
  expect(await page.locator('.editor :focus').count()).toBe(0);
});

test('CSV has the rows that are shown, in a form that a spreadsheet does not run', async () => {
  const { page, sent } = await open("SELECT '=1+1' AS a, -1 AS b, -9007199254740993 AS c, uuid() AS d");
  await page.keyboard.press('Control+Enter');
  const random = await page.locator('.result td').last().innerText();
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'CSV').click()]);
  expect(readFileSync(await download.path(), 'utf8')).toBe(`a,b,c,d\n'=1+1,-1,-9007199254740993,${random}\n`);
  expect(sent).toHaveLength(1);
});

test('a query goes on behind another view, and once cancelled stays so', async () => {
  const { page, sent } = await open(RUNAWAY);
  await page.keyboard.press('Control+Enter');
  await leaveAndReturn(page);
  await texts(page, '.console-tools [role=status]').toEqual(['Running…']);
  await button(page, 'Cancel').press('Enter');
  await texts(page, 'button:focus').toEqual([' Cancel']);
  await leaveAndReturn(page);
  await texts(page, '.console-tools [role=status]').toEqual(['Cancelled']);
  expect(sent).toEqual([RUNAWAY]);
});

test('at 390 px every control is on the screen', async () => {
  const { page } = await open(MANY, { width: 390 });
  await page.keyboard.press('Control+Enter');
  await page.waitForSelector('.result');
  const edges = await page
    .locator('.console-tools > *, .schema summary, .editor, .result')
    .evaluateAll((parts) => parts.map((part) => part.getBoundingClientRect().right));
  expect(Math.max(...edges)).toBeLessThanOrEqual(390);
  await page.getByLabel('SQL query').fill('FROM sessions');
  await page.keyboard.press('Control+Enter');
  await texts(page, '.console-tools [role=status]').toEqual([expect.stringContaining('1 row')]);
  expect(await seriousViolations(page)).toEqual([]);
});

test('a new archive runs nothing, and the rows say that they are older', async () => {
  const { page, sent } = await open('SELECT count(*) FROM sessions');
  await page.keyboard.press('Control+Enter');
  await texts(page, '.result td').toEqual(['1']);
  world.junie('second', [s.prompt('p', 'a narwhal')]);
  await world.run();
  await page.getByText('The archive has changed since these rows were read').waitFor();
  await texts(page, '.result td').toEqual(['1']);
  expect(sent).toHaveLength(1);
  await page.locator('.result').press('Control+Enter');
  await texts(page, '.result td, .result-notes').toEqual(['2', '']);
  await page.waitForSelector('.console :focus');
});
