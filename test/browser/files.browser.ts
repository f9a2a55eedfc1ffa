import { execFileSync } from 'node:child_process';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import * as s from '../../fixtures/stores.js';
import { type Beat, edited, ran, read, said, useHistory } from '../support/history.js';
import { type RunningViewer, startViewer } from '../support/viewer.js';
import { World } from '../support/world.js';
import { addressIn, seriousViolations, useBrowser } from './browser.js';

const TAX = 'const taxRate = rates.of(country);\nconst gross = net * (1 + taxRate);\n';
const PROMPT = `Add the tax. ${'Mind the rounding. '.repeat(30)}THE END`;
const LOG = `${'compiling a module of the shop\n'.repeat(300)}Error: the ledger is locked by another writer\n`;
const WORDS = ['amber', 'birch', 'cedar', 'delta', 'ember', 'fjord', 'grove', 'heron', 'inlet', 'jetty', 'knoll'];
const NAMES = WORDS.flatMap((first) => WORDS.map((second) => first + second));

const longFile = Array.from({ length: 300 }, (_, n) => `setting number ${n} = true`).join('\n');
const created =
  (path: string, text: string): Beat =>
  (id) =>
    s.changed(id, s.change(path, null, text));
const wrongFlag = [ran('gh pr diff 7 --stat', 1, 'unknown flag: --stat'), ran('gh pr diff 7')];
const sessions = (name: string, count: number, beats: readonly Beat[]) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${name}${n}`, beats]));

const visit = useBrowser();
const { world } = useHistory({
  tax: [PROMPT, created('tax.ts', TAX), said('The tax is added.'), ...wrongFlag],
  ledger: [
    'Unlock it',
    ran('make', 1, 'Error: the ledger is locked by another writer'),
    created('ledger.conf', longFile),
    ran('make'),
    ...wrongFlag,
  ],
  'copy@/home/bo/shop': ['Elsewhere', edited('tax.ts')],
  many: [
    'Touch all',
    ...NAMES.flatMap((name) => [edited(`${name}.ts`), ran(`${name} run`, 1, `Error: ${name} broke down`)]),
  ],
  ...sessions('change', 22, ['Tune the pool', edited('pool.ts')]),
  ...sessions('reader', 21, ['Look', read('tax.ts')]),
});
let viewer: RunningViewer;
let hash: string;
beforeAll(async () => {
  world.write('clone/tax.ts', `${TAX}const writtenByHand = withoutAnyAgent();\n`);
  const date = new Date(s.T0 + 120_000).toISOString();
  const env = { ...world.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  const git = (...args: string[]): string =>
    execFileSync('git', ['-C', world.path('clone'), '-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
      env,
      encoding: 'utf8',
    });
  git('init', '-q');
  git('add', '.');
  git('commit', '-qm', 'Add tax');
  hash = git('rev-parse', '--short=7', 'HEAD').trim();
  viewer = await startViewer(world, ['--no-update']);
});
afterAll(() => viewer.stop());

const open = (path: string, width = 1280) => visit(addressIn(viewer, path), { width });
const texts = (page: Page, selector: string) => expect.poll(() => page.locator(selector).allInnerTexts());
const scrolled = (page: Page, selector: string) =>
  expect.poll(() => page.locator(selector).evaluate((box) => box.scrollTop));

async function paste(page: Page, text: string): Promise<void> {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press('Control+v');
}

/** Resolves once the page has heard of it. */
async function scrollTo(page: Page, selector: string, top: number): Promise<void> {
  await page.locator(selector).evaluate(
    (box, top) =>
      new Promise((resolve) => {
        box.addEventListener('scroll', resolve, { once: true });
        box.scrollTo(0, top);
      }),
    top,
  );
}

test('a commit whose repository is elsewhere asks for its folder once, and leads to its turns', async () => {
  const { page, events } = await open('/files');
  await page.waitForSelector('.row');
  await page.keyboard.press('/');
  await page.keyboard.type(`${hash}\n`);
  await texts(page, '.why .notice').toEqual([expect.stringMatching(/\/src\/shop.*not on this machine/)]);
  await page.getByLabel('Repository').fill(world.path('clone'));
  await page.keyboard.press('Enter');
  await texts(page, 'h1').toEqual([`${hash} Add tax`]);
  await texts(page, '.why-share').toEqual(['No session here wrote 1 of 3 lines (33%): tax.ts (1).']);
  await texts(page, '.turn-words dt').toEqual(['Asked', 'Outcome']);

  await page.getByRole('searchbox').focus();
  await paste(page, 'https://example.com/shop/shop/blob/main/tax.ts#L1-L2');
  await texts(page, '.why-share').toEqual(['Sessions wrote all 2 lines.']);
  await page.getByRole('link', { name: '#1', exact: true }).click();
  await texts(page, '.target').toEqual([expect.stringContaining('taxRate')]);
  expect(events).toEqual([]);
});

test('a range leads to its commits and turns in the demo', async ({ onTestFinished }) => {
  const empty = new World();
  const demo = await startViewer(empty, ['--demo']);
  onTestFinished(() => demo.stop().then(() => empty.dispose()));
  const { page } = await visit(addressIn(demo, '/files?why=HEAD~5..HEAD'));
  await page.waitForSelector('.story');
  await texts(page, '.why-commits li').toHaveLength(5);
  await texts(page, '.story h2').toContain('Connection pool exhausted under load');
});

test('a file that later sessions only read has its changes, apart from those of another checkout', async () => {
  const { page } = await open('/files?q=tax.ts');
  await texts(page, '.row').toEqual([
    expect.stringContaining('in /home/bo/shop'),
    expect.stringContaining('in /src/shop'),
  ]);
  await page.getByRole('link', { name: 'in /src/shop' }).click();
  await texts(page, '.asked').toEqual([`${PROMPT.slice(0, 300)}…`]);
  await page.getByRole('button', { name: 'Show the whole prompt' }).click();
  await texts(page, '.asked').toEqual([PROMPT]);
  await page.reload();
  await texts(page, '.asked').toEqual([PROMPT]);

  await page.getByLabel('Lines').fill('1-2');
  await page.keyboard.press('Enter');
  await texts(page, '.why .notice').toEqual([expect.stringContaining('No known repository has tax.ts:1-2.')]);
  await expect.poll(() => page.evaluate('document.activeElement.tagName')).not.toBe('BODY');
});

test('Back and a reload return to the same rows and the same change', async () => {
  const { page } = await open('/files?path=/src/shop/pool.ts');
  await page.locator('.rows .more').click();
  await page.locator('.item-body .more').click();
  await texts(page, '.row').toHaveLength(125);
  await texts(page, '.asked').toHaveLength(22);
  await page.locator('.timeline summary').first().click();
  await scrollTo(page, '.rows', 5500);
  await scrollTo(page, '.item-body', 2000);
  await page.locator('.timeline .entry-link').last().dispatchEvent('click');
  await page.waitForSelector('.target');
  for (const comeBack of [() => page.goBack(), () => page.reload()]) {
    await comeBack();
    await texts(page, '.timeline details[open]').toHaveLength(21);
    await scrolled(page, '.rows').toBe(5500);
    await scrolled(page, '.item-body').toBe(2000);
  }
});

test('a pasted log is kept whole over a filter, a reload and Back, and a second paste replaces it', async () => {
  const { page, events } = await open('/errors');
  const field = page.getByLabel('An error, or a whole log');
  const held = () => expect.poll(() => field.inputValue());
  await field.click();
  await paste(page, LOG);
  await texts(page, '.fix h2').toEqual(['Unlock it']);
  await page.getByLabel('Project').selectOption('shop');
  await page.reload();
  await held().toBe(LOG);

  await texts(page, '.fix .diff-line').not.toContainEqual(expect.stringContaining('number 299'));
  await page.getByRole('button', { name: 'Show the whole diff' }).click();
  await page.waitForSelector('.diff-line:has-text("number 299")', { state: 'attached' });

  await field.click();
  await paste(page, 'Error: another one');
  await held().toBe('Error: another one');
  await page.keyboard.type(' typed');
  await page.reload();
  await held().toBe('Error: another one typed');
  await page.goBack();
  await held().toBe(LOG);
  expect(events).toEqual([]);
});

test('the list of errors keeps its place, also where an open error hides it', async () => {
  const { page } = await open('/errors', 700);
  await page.locator('.rows .more').click();
  await texts(page, '.row').toHaveLength(123);
  await scrollTo(page, '.rows', 5000);
  await page.locator('.row').nth(110).dispatchEvent('click');
  await page.locator('.back').click();
  await scrolled(page, '.rows').toBe(5000);

  await page.getByRole('link', { name: 'Paste an error' }).press('Enter');
  await expect.poll(() => page.evaluate('document.activeElement.tagName')).toBe('TEXTAREA');
});

test('lessons have counts and places, obey the filters, and are copied as Markdown', async () => {
  const { page } = await open('/errors', 390);
  await page.getByRole('link', { name: 'Lessons' }).click();
  await texts(page, '.lesson h3').toEqual(['gh pr diff with --stat: failed 2× in 2 sessions']);
  await page.getByText('Copy all as Markdown').click();
  await expect
    .poll(() => page.evaluate('navigator.clipboard.readText()'))
    .toBe(
      [
        '## Commands that fail, and a form that worked\n',
        '- gh pr diff with --stat: failed 2× in 2 sessions',
        '  - Failed: `gh pr diff 7 --stat`',
        '  - Output: `unknown flag: --stat`',
        '  - Worked: `gh pr diff 7`\n',
      ].join('\n'),
    );
  await page.locator('.lesson .entry-link').first().click();
  await texts(page, '.target').toEqual([expect.stringContaining('--stat')]);

  await page.goto(addressIn(viewer, '/errors?show=lessons&branch=other').href);
  await texts(page, '.lessons').toEqual([expect.stringContaining('No lesson was found')]);
  await page.getByRole('link', { name: 'Take the filters off' }).click();
  await texts(page, '.lesson').toHaveLength(1);
});

test.each([
  ['why', () => `/files?why=tax.ts:1-3&repo=${world.path('clone')}`, '.story'],
  ['a lesson', () => '/errors?show=lessons&project=shop', '.lesson'],
])('%s is accessible, and fits a phone', async (_, path, drawn) => {
  const { page } = await visit(addressIn(viewer, path()), { width: 390, colorScheme: 'dark' });
  await page.waitForSelector(drawn);
  expect(await seriousViolations(page)).toEqual([]);
  const overflowing = (parts: Element[]) =>
    parts.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.className);
  expect(await page.locator('main, .item-head, .item-body').evaluateAll(overflowing)).toEqual([]);
});
