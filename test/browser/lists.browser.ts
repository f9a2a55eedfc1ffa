// The lists, their filters and their keys. The browser is in another zone than the server.
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import * as c from '../../fixtures/claude-log.js';
import { type RunningViewer, startViewer } from '../support/viewer.js';
import { newWorld, World } from '../support/world.js';
import { addressIn, seriousViolations, useBrowser } from './browser.js';
import { idOf, loadSessions, manySessions, SESSIONS, writeSession } from './many-sessions.js';

const visit = useBrowser({ timezoneId: 'Asia/Tokyo' });
const world = new World();
let viewer: RunningViewer;
beforeAll(async () => {
  await manySessions(world);
  viewer = await startViewer(world, ['--no-update']);
});
afterAll(async () => {
  await viewer.stop();
  world.dispose();
});

async function open(path: string, width?: number, server = viewer): Promise<Page> {
  const { page } = await visit(addressIn(server, path), { width });
  await page.waitForSelector('.rows[aria-busy=false], .sheet', { state: 'attached' });
  return page;
}
const texts = (page: Page, selector: string) => expect.poll(() => page.locator(selector).allInnerTexts());
const tasks = (page: Page) =>
  expect.poll(async () =>
    (await page.locator('.rows .row-title > :first-child').allInnerTexts()).map((title) => Number(/\d+/.exec(title))),
  );
const query = (page: Page) => expect.poll(() => new URL(page.url()).search);
const focused = (page: Page, selector: string) =>
  expect
    .poll(() => page.evaluate((it) => document.activeElement?.matches(it), selector), { message: selector })
    .toBe(true);
const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
const fields = (page: Page) =>
  expect.poll(() => page.$$eval('.dates input', (all: HTMLInputElement[]) => all.map(({ value }) => value)));

/** The first row that is wholly in view, and where. */
const topRow = (page: Page) =>
  page.$eval('.rows', (list) => {
    const top = (element: Element) => Math.round(element.getBoundingClientRect().top);
    const row = [...list.querySelectorAll('.row')].find((each) => top(each) >= top(list));
    return row && `${row.querySelector('.row-title > :first-child')?.textContent} at ${top(row)}`;
  });
const scrollList = (page: Page, top: number) =>
  page.$eval(
    '.rows',
    (list, to) =>
      new Promise((resolve) => {
        list.addEventListener('scroll', () => resolve(null), { once: true });
        list.scrollTo(0, to);
      }),
    top,
  );

describe('the place in a list', () => {
  test.each(['/sessions', '/files'])(
    'of %s outlasts a row, a reload, the rail and Back, but not a filter',
    async (path) => {
      const page = await open(path);
      await page.getByRole('button', { name: 'Show more' }).click();
      await expect.poll(() => page.locator('.rows .row').count()).toBeGreaterThanOrEqual(SESSIONS);
      await focused(page, '.rows, .row');
      await scrollList(page, 5800);
      const place = await topRow(page);
      const isKept = () => expect.poll(() => topRow(page).catch(String)).toBe(place);
      await page.mouse.click(200, 500);
      await page.waitForSelector('.item-head');
      await isKept();
      await page.reload();
      await isKept();
      await page.getByRole('link', { name: 'Status' }).click();
      await page.reload();
      await page.locator(`.rail a[href^="${path}"]`).click();
      await isKept();

      await field(page, 'Project').selectOption('shop');
      await expect.poll(() => page.locator('.rows .row').count()).toBe(SESSIONS / 2);
      expect(await page.$eval('.rows', ({ scrollTop }) => scrollTop)).toBe(0);
      await page.goBack();
      await isKept();
    },
  );

  test('is kept while a narrow window shows an item in its stead', async () => {
    const page = await open('/sessions', 390);
    await scrollList(page, 2000);
    const place = await topRow(page);
    await page.mouse.click(200, 500);
    await page.locator('.back').click();
    await expect.poll(() => topRow(page)).toBe(place);
  });

  test('stays while sessions begin and grow, and those are marked', async () => {
    const own = newWorld();
    for (let n = 0; n < 40; n++) writeSession(own, n);
    await loadSessions(own);
    const server = await startViewer(own);
    onTestFinished(server.stop);
    const page = await open('/sessions', 1400, server);
    await scrollList(page, 530);
    const place = await topRow(page);
    // A run may load either log first. It is live all the same, by the time of its last entry.
    for (const n of [Number(/\d+/.exec(place ?? '')), 40])
      writeSession(own, n, [c.user(`again${n}`, 'go on', { timestamp: new Date().toJSON() })]);
    await texts(page, '.row:has(.live) .row-title > .clip').toContain('task 40 about the walrus');
    expect(await topRow(page)).toBe(place);
  });
});

describe('dates', () => {
  test('a month is one choice, in the zone that times are shown in', async () => {
    const page = await open('/sessions');
    await field(page, 'Time').selectOption('February 2026');
    await query(page).toBe('?since=2026-02&until=2026-02');
    await fields(page).toEqual(['2026-02-01', '2026-02-28']);
    await tasks(page).toEqual(Array.from({ length: 28 }, (_, n) => 57 - n));
    await texts(page, '.row:last-of-type time').toEqual([expect.stringMatching(/^Feb 1\b/)]);
    await page.goBack();
    await query(page).toBe('');
    await fields(page).toEqual([]);
  });

  test('a bar of the overview is a day of that zone too', async () => {
    const page = await open('/overview?since=2026-02-01&until=2026-02-03&period=day&day=2026-02-03');
    await texts(page, '.sheet a[href^="/sessions/"] .clip').toEqual(['task 32 about the otter']);
  });

  test('all the days on the way to one are one choice, and the range moves with an end', async () => {
    const page = await open('/sessions?since=2026-01-10&until=2026-01-12');
    await field(page, 'From').focus();
    // The first part is the month.
    for (let n = 0; n < 3; n++) await page.keyboard.press('ArrowUp');
    await fields(page).toEqual(['2026-04-10', '2026-04-12']);
    await tasks(page).toEqual([100, 99, 98]);
    await field(page, 'Until').fill('2026-02-03');
    await query(page).toBe('?since=2026-02-01&until=2026-02-03');
    await page.goBack();
    await fields(page).toEqual(['2026-04-10', '2026-04-12']);
    await page.goBack();
    await fields(page).toEqual(['2026-01-10', '2026-01-12']);
    await tasks(page).toEqual([10, 9, 8]);
  });

  test('a day can be typed over the one that is there', async () => {
    const page = await open('/sessions?since=2026-01-10&until=2026-03-01');
    await field(page, 'From').focus();
    await page.keyboard.type('02272026');
    await query(page).toBe('?since=2026-02-27&until=2026-03-01');
    await fields(page).toEqual(['2026-02-27', '2026-03-01']);
  });

  test('an age becomes its first day when dates are picked', async () => {
    const page = await open('/sessions');
    await page.clock.setFixedTime(new Date('2026-03-31T20:00:00Z'));
    onTestFinished(() => page.clock.setSystemTime(new Date()));
    await field(page, 'Time').selectOption('Last 30 days');
    await field(page, 'Time').selectOption('dates');
    await query(page).toBe('?since=2026-03-02');
    await fields(page).toEqual(['2026-03-02', '']);
    await page.goBack();
    await fields(page).toEqual([]);
    expect(await field(page, 'Time').inputValue()).toBe('30d');
    await page.goto(new URL('/sessions?since=monday&until=today', viewer.url).href);
    await fields(page).toEqual(['2026-03-30', '2026-04-01']);
    await tasks(page).toEqual([89, 88, 87]);
  });

  test.each([
    ['since=2026-05', ['2026-05-01', ''], 11],
    ['since=2026-01-03T05:01&until=2026-01-04', ['2026-01-03', '2026-01-04'], 1],
    ['since=2026-01-05&until=2026-01-03', ['2026-01-03', '2026-01-05'], 3],
  ])('the fields show %s', async (dates, days, rows) => {
    const page = await open(`/sessions?${dates}`);
    await fields(page).toEqual(days);
    await tasks(page).toHaveLength(rows);
  });

  test('"Clear the filters" clears the fields', async () => {
    const page = await open('/sessions?until=2001-01-01');
    await page.getByRole('link', { name: 'Clear the filters' }).click();
    await fields(page).toEqual([]);
    await tasks(page).toHaveLength(100);
    await focused(page, '.rows');
  });
});

test('a branch narrows the sessions, the files and the overview, and a project has its own', async () => {
  const page = await open('/sessions?project=blog');
  await texts(page, '[aria-label=Branch] option').toEqual(['All branches', 'fix/blog', 'main']);
  await field(page, 'Branch').selectOption('fix/blog');
  const onBranch = Array.from({ length: 22 }, (_, n) => 129 - 6 * n);
  await tasks(page).toEqual(onBranch);
  expect((await viewer.json('/api/sessions?branch=fix/blog&limit=50')).sessions).toHaveLength(22);
  await page.goto(new URL('/files?branch=fix/blog', viewer.url).href);
  await tasks(page).toEqual(onBranch);
  await page.goto(new URL('/overview?branch=fix/blog', viewer.url).href);
  await texts(page, '.tiles dt + dd').toContain('22');
});

test('a pasted id or link opens its session, whatever the filters', async () => {
  const page = await open('/sessions?project=blog');
  for (const [text, title] of [
    [`claude:${idOf(4)}`, 'task 4 about the otter'],
    [` ${idOf(5)}\n`, 'task 5 about the walrus'],
    [idOf(6).slice(0, 8), 'task 6 about the otter'],
    [idOf(117).slice(-8), 'task 117 about the otter'],
    ['junie://sessions/session-250915-140237-p7qx', 'the oldest one'],
    [`${viewer.url.origin}/sessions/claude:${idOf(8)}?q=otter`, 'task 8 about the otter'],
  ] as const) {
    await page.evaluate((it) => navigator.clipboard.writeText(it), text);
    await page.keyboard.press('/');
    await page.keyboard.press('Control+v');
    await texts(page, 'h1').toEqual([title]);
  }
  await page.goBack();
  await texts(page, 'h1').toEqual(['the oldest one']);
});

describe('long text', () => {
  test('is searched for, and outlasts a reload', async () => {
    const page = await open('/sessions');
    const text = `walrus ${'съешь ещё этих булок '.repeat(200)}`;
    await field(page, 'Search all sessions').fill(text);
    // So that the server is asked for the long address, and not for the one before it.
    await expect.poll(() => page.url()).toContain('q=walrus');
    await page.reload();
    await page.waitForSelector('.rows[aria-busy=false] :is(.hit, h2:text("No session matches"))');
    expect(await field(page, 'Search all sessions').inputValue()).toBe(text);
    await texts(page, '.rows-note').toContain('Only the first 4,000 characters are searched for.');
    await query(page).toHaveLength(String(new URLSearchParams({ q: text })).length + 1);
  });

  test('past the limit is kept, and gets a reason', async () => {
    const page = await open('/files');
    await page.getByRole('searchbox').fill('я'.repeat(170_000));
    await page.reload();
    await texts(page, '.rows .notice p').toEqual([expect.stringContaining('an address holds 1 MB')]);
    expect(await page.getByRole('searchbox').inputValue()).toHaveLength(170_000);
  });

  test('is taken in an address and in Referer, up to the limit', async () => {
    const path = (bytes: number) => `/api/sessions?limit=1&pad=${'x'.repeat(bytes)}`;
    expect((await viewer.ask(path(900_000), { headers: { referer: path(900_000) } })).status).toBe(200);
    for (const bytes of [1_100_000, 2_100_000]) {
      expect(await viewer.ask(path(bytes))).toMatchObject({ status: 414, text: expect.stringContaining('1 MB') });
    }
  });
});

describe('keys', () => {
  test('J and K hold with Shift, in another script and after a filter, and not behind the help', async () => {
    const page = await open('/sessions');
    const opened = (n: number) => texts(page, 'h1').toEqual([expect.stringContaining(`task ${n} `)]);
    await page.keyboard.press('Shift+J');
    await opened(129);
    await page.dispatchEvent('body', 'keydown', { key: 'о', code: 'KeyJ' });
    await opened(128);
    await field(page, 'Source').focus();
    await page.keyboard.press('j');
    await opened(127);
    await page.keyboard.press('?');
    for (const key of ['j', '2', '/', 'Escape', 'K']) await page.keyboard.press(key);
    await opened(128);
    expect(await field(page, 'Source').inputValue()).toBe('');
  });

  test('in a narrow window the focus goes with Enter to the item, and with ← back to its row', async () => {
    const page = await open('/sessions?q=walrus', 700);
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('ArrowDown');
    const row = await page.locator(':focus').getAttribute('href');
    await page.keyboard.press('Enter');
    await focused(page, '.entries');
    await page.keyboard.press('ArrowLeft');
    await expect.poll(() => page.locator('.row:focus').getAttribute('href')).toBe(row);
  });

  test('/ leads from Status to the search, and Escape out of it', async () => {
    const page = await open('/status');
    await page.keyboard.press('/');
    await focused(page, '[aria-label="Search all sessions"]');
    await page.keyboard.type('otter\n');
    await focused(page, '.row[aria-current]');
    await page.keyboard.press('ArrowRight');
    await focused(page, '.entries');
    for (const key of ['/', 'Escape', 'Escape']) await page.keyboard.press(key);
    await focused(page, '.rows');
    await query(page).not.toContain('q=');
  });

  test('typing faster than a browser lets the history change loses nothing', async () => {
    const page = await open('/sessions');
    await field(page, 'Search all sessions').evaluate((input: HTMLInputElement) => {
      for (let n = 1; n <= 300; n++) Object.assign(input, { value: `x${n}` }).dispatchEvent(new InputEvent('input'));
    });
    await page.keyboard.press('2');
    await page.waitForURL(/files$/);
    await page.goBack();
    await query(page).toBe('?q=x300');
  });
});

test.each([390, 700, 1280])('at %i px the rail, the filters and the rows are on the screen', async (width) => {
  const page = await open('/sessions?project=shop&branch=fix/shop&since=2026-02&until=2026-02', width);
  const outside = await page.$$eval('.rail :is(a, button), .list-head :is(input, select, button), .row', (all) =>
    all
      .filter(
        (each) => each.getBoundingClientRect().right > innerWidth || each.getBoundingClientRect().bottom > innerHeight,
      )
      .map(({ outerHTML }) => outerHTML),
  );
  expect(outside).toEqual([]);
  expect(await seriousViolations(page)).toEqual([]);
});

test('once the server has stopped, the list stays, and a view that was not fetched says what to do', async () => {
  const server = await startViewer(world, ['--no-update']);
  const page = await open('/sessions', 1400, server);
  await server.stop();
  await texts(page, '.banner').toContainEqual(expect.stringContaining('Start it again with deja-etl ui'));
  await tasks(page).toHaveLength(100);
  await page.keyboard.press('5');
  await texts(page, '.notice p').toEqual(['It needs the viewer’s server, which has stopped.']);
});
