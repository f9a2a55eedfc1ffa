import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import * as c from '../../fixtures/claude-log.js';
import * as s from '../../fixtures/stores.js';
import { type RunningViewer, startViewer } from '../support/viewer.js';
import { World } from '../support/world.js';
import { addressIn, type PageOptions, seriousViolations, useBrowser } from './browser.js';

const DAY = 86_400;
// Far from the server's zone. The sessions began at 10:00 UTC, which is the next day here.
const visit = useBrowser({ timezoneId: 'Pacific/Kiritimati' });
const world = new World();
let viewer: RunningViewer;

/** The cost is an estimate, of $5 for a million tokens. Those past 100,000 are waste. */
function claude(name: string, project: string, gitBranch: string, day: number, tokens: number): void {
  const message = { model: 'claude-opus-4-5', usage: { input_tokens: tokens, output_tokens: 0 } };
  const when = { timestamp: c.at(day * DAY) };
  const lines = [c.user(`u-${name}`, name, when), c.answer(`a-${name}`, 'Done.', message, when)];
  world.write(
    `claude/projects/-src-${project}/${name}.jsonl`,
    c.log(name, lines, { cwd: `/src/${project}`, gitBranch }),
  );
}

beforeAll(async () => {
  claude('cart', 'shop', 'main', 0, 200_000);
  claude('refunds', 'shop', 'refunds', 35, 160_000);
  claude('prices', 'shop', 'main', 42, 20_000);
  claude('feed', 'blog', 'main', 36, 120_000);
  for (let n = 0; n < 20; n++) {
    world.junie(`chore-${n}`, [s.prompt('p', `chore ${n}`), s.live(s.usage('own', 0.25, 1, 1))]);
  }
  await world.run({ claudeRoots: [world.path('claude')] });
  viewer = await startViewer(world, ['--no-update']);
});
afterAll(async () => {
  await viewer.stop();
  world.dispose();
});

const open = (query: string, options?: PageOptions) =>
  visit(addressIn(viewer, `/overview?count=cost&period=month${query}`), options);
const texts = (page: Page, selector: string) => expect.poll(() => page.locator(selector).allTextContents());
const row = (page: Page, by: string, hasText: string) => page.locator(`.by-${by} .row`, { hasText });
const bar = (page: Page, hasText: string) => page.locator('.bar-chart rect', { hasText });

async function showsShopInOctober(page: Page): Promise<void> {
  await texts(page, '.selection .chip .clip').toEqual(['Oct 2026', 'shop']);
  await texts(page, '.tiles dt + dd').toEqual(['2', '2', '–', '–', '180K', '~$0.90']);
  await texts(page, '.by-project .row').toEqual(['shop2 sessions~$0.90']);
  await texts(page, '.by-branch .row').toEqual(['refunds1 session~$0.80', 'main1 session~$0.10']);
  await texts(page, '.by-session .row').toEqual(['refunds~$0.80', 'prices~$0.10']);
  await texts(page, '.waste .row').toEqual(['refunds~$0.30']);
  expect(await page.getByLabel('Project', { exact: true }).inputValue()).toBe('shop');
}

test('a month and then a project narrow the whole page, and each can be taken off', async () => {
  const { page, events } = await open('');
  await bar(page, 'blog, Oct 2026').click();
  await texts(page, '.by-project .row').toEqual(['shop2 sessions~$0.90', 'blog1 session~$0.60']);
  await row(page, 'project', 'shop').click();
  await showsShopInOctober(page);
  await page.reload();
  await showsShopInOctober(page);

  await page.getByTitle('Show every month again').click();
  await texts(page, '.by-session .clip').toEqual(['cart', 'refunds', 'prices']);
  await page.goBack();
  await showsShopInOctober(page);
  await page.getByRole('link', { name: 'Clear the selection' }).click();
  await texts(page, '.by-project .clip').toEqual(['(no project)', 'shop', 'blog']);
  expect(events).toEqual([]);
});

test('the Time control names a picked bar, and another time takes its place', async () => {
  const { page } = await open('');
  const time = 'select[aria-label="Time"]';
  await bar(page, 'blog, Oct 2026').click();
  await texts(page, `${time} option:checked`).toEqual(['Oct 2026']);
  await page.selectOption(time, '2026-09');
  await texts(page, '.by-project .clip').toEqual(['(no project)', 'shop']);
  await page.goBack();
  await texts(page, '.selection .chip .clip').toEqual(['Oct 2026']);
  await page.selectOption(time, '');
  await texts(page, '.selection .chip').toEqual([]);
  await texts(page, `${time} option:checked`).toEqual(['Any time']);
});

test('clearing the filters puts the date fields away', async () => {
  const { page } = await open('');
  await page.getByLabel('Time', { exact: true }).selectOption('dates');
  await page.getByLabel('From').fill('2030-01-01');
  await page.getByRole('link', { name: 'Clear the filters' }).click();
  await texts(page, 'select[aria-label="Time"] option:checked').toEqual(['Any time']);
  expect(await page.getByLabel('From').count()).toBe(0);
});

test('by keys, a project and then a month do the same, and other bars or groups drop neither', async () => {
  const { page } = await open('');
  await page.waitForSelector('.overview:focus');
  await row(page, 'project', 'shop').press('Enter');
  await texts(page, '.row:focus').toEqual(['shop3 sessions~$1.90']);
  await page.getByLabel('Bar', { exact: true }).press('ArrowDown');
  await showsShopInOctober(page);
  await page.getByRole('button', { name: 'Week', exact: true }).press('Enter');
  await bar(page, 'week of 5 Oct').waitFor();
  await showsShopInOctober(page);
  await page.getByRole('button', { name: 'Model', exact: true }).press('Enter');
  await texts(page, '.by-model .amount').toEqual(['~$0.90']);
  await page.getByTitle('Show every project again').press('Enter');
  await texts(page, '.selection:focus .chip .clip').toEqual(['Oct 2026']);
});

test.each([
  ['&branch=main&month=2026-10', ['feed', 'prices']],
  ['&week=2026-10-05', ['refunds', 'feed']],
  ['&day=2026-10-08', ['feed']],
  ['&month=2026-10&since=2026-10-08', ['feed', 'prices']],
  ['&model=claude-opus-4-5&month=2026-09', ['cart']],
])('%s selects %j', async (query, sessions) => {
  const { page } = await open(query);
  await texts(page, '.by-session .clip').toEqual(sessions);
});

test('a group with no name can be picked, and a selection with no work keeps the chart', async () => {
  const { page } = await open('');
  await row(page, 'branch', '(no branch)').click();
  await row(page, 'project', '(no project)').click();
  await texts(page, '.by-project .row').toEqual(['(no project)20 sessions$5.00']);
  await page.goto(new URL('/overview?project=blog&month=2026-09', viewer.url).href);
  await texts(page, '.notice h2').toEqual(['No work to show']);
  await bar(page, 'blog').click();
  await texts(page, '.by-session .clip').toEqual(['feed']);
});

test('the chart begins with the first session, and marks only estimates', async () => {
  const { page } = await open('');
  await texts(page, '[aria-label="x-axis tick label"] text').toEqual(['Sep2026', 'Oct']);
  expect(await bar(page, 'Sep 2026').allTextContents()).toEqual([
    '(no project), Sep 2026: $5.00',
    'shop, Sep 2026: ~$1.00',
  ]);
});

test('the waste has the advice of `stats`, and Back from one of its sessions finds the place', async () => {
  const { page } = await open('', { width: 390 });
  const { waste } = JSON.parse(world.cli(['stats', '--waste', '--json']).stdout);
  await texts(page, '.waste .advice').toEqual([waste[0].advice]);
  await texts(page, '.waste h3').toEqual(['Long contexts ~$0.90', 'Pauses none']);
  await page.locator('.by-session').getByRole('button', { name: 'Show more' }).click();
  const link = page.locator('.waste .row', { hasText: 'feed' });
  await link.scrollIntoViewIfNeeded();
  await page.evaluate('new Promise(requestAnimationFrame)');
  const place = await link.boundingBox();
  await link.click();
  await texts(page, 'h1').toEqual(['feed']);
  await page.goBack();
  await expect.poll(() => link.boundingBox()).toEqual(place);
  expect(await page.locator('.by-session .row').count()).toBe(24);
});

test.each([
  [390, 'light'],
  [1280, 'dark'],
] as const)('a selection fits %d px and is accessible in %s', async (width, colorScheme) => {
  const { page } = await open('&project=shop&month=2026-10', { width, colorScheme });
  await showsShopInOctober(page);
  expect(await page.locator('.sheet').evaluate((sheet) => sheet.scrollWidth - sheet.clientWidth)).toBe(0);
  expect(await seriousViolations(page)).toEqual([]);
});
