// A reader who clicks at random. `PROPERTY_SEED=7 PROPERTY_STEPS=500` takes another walk.
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type RunningViewer, startViewer } from '../support/viewer.js';
import { World } from '../support/world.js';
import { addressIn, useBrowser } from './browser.js';
import { manySessions } from './many-sessions.js';

const SEED = Number(process.env.PROPERTY_SEED ?? 1);
const STEPS = Number(process.env.PROPERTY_STEPS ?? 80);

const visit = useBrowser();
const world = new World();
let viewer: RunningViewer;
beforeAll(async () => {
  await manySessions(world);
  // The browser is in UTC, and the API is asked in the address's own words.
  world.env.TZ = 'UTC';
  viewer = await startViewer(world, ['--no-update']);
});
afterAll(async () => {
  await viewer.stop();
  world.dispose();
});

let state = SEED;
function below(count: number): number {
  state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
  return Math.floor((state / 2 ** 32) * count);
}
const anyOf = <Item>(items: readonly Item[]): Item => items[below(items.length)] as Item;

/** What the reader sees, taken at one moment. */
function look(page: Page) {
  return page.evaluate(() => {
    const all = <Kind extends HTMLElement>(selector: string) => [...document.querySelectorAll<Kind>(selector)];
    const value = (selector: string) => all<HTMLInputElement>(selector)[0]?.value;
    const [list] = all('.rows');
    const { index, key } = (window as unknown as { navigation: { currentEntry: { index: number; key: string } } })
      .navigation.currentEntry;
    return {
      href: location.href,
      index,
      key,
      view: all('.rail [aria-current]')[0]?.textContent,
      isBusy: all('[aria-busy=true], .loading').length > 0,
      failure: all('.notice').find(({ textContent }) => textContent?.includes('could not be loaded'))?.textContent,
      hasFocus: document.activeElement !== document.body,
      controls: {
        q: value('.list-head input[type=search]'),
        project: value('select[aria-label=Project]'),
        branch: value('select[aria-label=Branch]'),
        source: value('select[aria-label=Source]'),
        kind: value('select[aria-label="Kind of entry"]'),
        sort: value('.rows select[aria-label=Order]'),
        find: value('.find input'),
      },
      time: value('select[aria-label=Time]'),
      days: all<HTMLInputElement>('.dates input').map((input) => input.value),
      sql: all('.cm-content')[0]?.querySelector('.cm-placeholder')
        ? ''
        : all('.cm-line')
            .map((line) => line.textContent)
            .join('\n'),
      rows: all('.rows .row-title > :first-child').map(({ textContent }) => textContent),
      heading: all('.item-head h1')[0]?.textContent,
      sessions: all('.tiles dd')[0]?.textContent,
      top: list?.checkVisibility() ? Math.round(list.scrollTop) : undefined,
    };
  });
}
type Sight = Awaited<ReturnType<typeof look>>;

const FILTERS = ['project', 'branch', 'source', 'since', 'until'];

function ask(route: string, { searchParams }: URL, names: readonly string[], limit = 1000) {
  const given = [...searchParams].filter(([name]) => names.includes(name));
  return viewer.json(`/api${route}?${new URLSearchParams([...given, ['limit', String(limit)]])}`);
}

/** All the rows that the address selects, and how many of them come with each "Show more". */
async function rowsAt(url: URL): Promise<[rows: string[], step: number] | undefined> {
  const q = url.searchParams.get('q') ?? '';
  if (url.pathname === '/files') {
    const files = await ask('/files', url, [...FILTERS, 'q']);
    return [files.map(({ path }) => path.split('/').at(-1)), 100];
  }
  if (url.pathname === '/errors') {
    const errors = await ask('/errors', url, FILTERS);
    return [
      errors.filter(({ error, command }) => `${error} ${command}`.toLowerCase().includes(q)).map(({ error }) => error),
      100,
    ];
  }
  if (!url.pathname.startsWith('/sessions')) return undefined;
  const { hits, sessions } = await ask(q ? '/search' : '/sessions', url, [...FILTERS, 'q', 'kind', 'sort']);
  return [(hits ?? sessions).map(({ title }) => title), q ? 20 : 100];
}

/** What the menu and the two fields must hold. */
function datesShown({ days }: Sight, since: string, until: string): Pick<Sight, 'time' | 'days'> {
  if (/^\d+[hdy]$/.test(since) && until === '') return { time: since, days: [] };
  if (since + until === '') return days.length > 0 ? { time: 'dates', days: ['', ''] } : { time: '', days: [] };
  const isMonth = (text: string): boolean => text.length === 7;
  const lastDay = (month: string): string =>
    new Date(Date.UTC(+month.slice(0, 4), +month.slice(5), 0)).toJSON().slice(0, 10);
  return {
    time: isMonth(since) && since === until ? since : 'dates',
    days: [isMonth(since) ? `${since}-01` : since, isMonth(until) ? lastDay(until) : until],
  };
}

async function checkAgreement(sight: Sight): Promise<void> {
  const url = new URL(sight.href);
  const given = (name: string): string => url.searchParams.get(name) ?? '';
  const [, view, id] = url.pathname.split('/');
  expect(sight.failure).toBeUndefined();
  expect(sight.isBusy, 'busy').toBe(false);
  expect(sight.view?.toLowerCase()).toBe(view);
  for (const [name, value] of Object.entries(sight.controls))
    if (value !== undefined) expect(value, name).toBe(given(name));
  // The menu names a bar of the overview that is picked.
  const bar = ['month', 'week', 'day'].some(given) && { time: 'picked' };
  if (sight.time !== undefined)
    expect(sight).toMatchObject({ ...datesShown(sight, given('since'), given('until')), ...bar });
  if (view === 'sql') expect(sight.sql).toBe(given('q'));
  if (id) expect(sight.heading).toBe((await viewer.json(`/api/sessions/${id}?limit=1`)).session.title);
  if (view === 'files' && given('path')) expect(sight.heading).toBe(given('path').split('/').at(-1));
  if (view === 'overview') {
    const { total } = await ask('/overview', url, [...url.searchParams.keys()]);
    expect(Number(sight.sessions ?? 0)).toBe(total.sessions);
  }
  const [rows, step] = (await rowsAt(url)) ?? [];
  if (!rows || !step) return;
  const shown = sight.rows.filter((row) => !row?.startsWith('Why '));
  expect(shown).toEqual(rows.slice(0, Math.max(1, Math.ceil(shown.length / step)) * step));
}

interface Move {
  /** How many entries it may add to the history. One that goes through the history has none. */
  readonly adds?: readonly number[];
  /** Says what it did, or nothing if the page has nothing to do it with. */
  make(page: Page, sight: Sight): Promise<string | undefined>;
}

async function anyShown(page: Page, selector: string) {
  const found = page.locator(selector).filter({ visible: true });
  const count = await found.count();
  return count === 0 ? undefined : found.nth(below(count));
}

const click = (selector: string, adds = [0, 1]): Move => ({
  adds,
  async make(page, sight) {
    const target = await anyShown(page, selector);
    const text = await target?.textContent();
    // To reach it is a part of how this entry of the history is left.
    await target?.evaluate((element) => {
      element.scrollIntoView({ block: 'center' });
      return new Promise(requestAnimationFrame);
    });
    sight.top = (await look(page)).top;
    await target?.click();
    return target && `click "${text?.slice(0, 40)}"`;
  },
});

const fill = (selector: string, values: readonly string[], adds: readonly number[]): Move => ({
  adds,
  async make(page) {
    const [target, value] = [await anyShown(page, selector), anyOf(values)];
    await target?.fill(value);
    return target && `fill ${selector} with "${value}"`;
  },
});

const pick: Move = {
  adds: [0, 1],
  async make(page) {
    const select = await anyShown(page, 'main select');
    await select?.evaluate((element) => element.focus({ preventScroll: true }));
    return select && `pick "${await select.selectOption({ index: below(await select.locator('option').count()) })}"`;
  },
};

const scroll: Move = {
  adds: [0],
  async make(page, { top }) {
    if (top === undefined) return undefined;
    await page.$eval(
      '.rows',
      (list, part) => {
        list.scrollTo(0, list.scrollHeight * part);
        return new Promise(requestAnimationFrame);
      },
      below(10) / 10,
    );
    return 'scroll';
  },
};

const key: Move = {
  adds: [0, 1],
  async make(page) {
    if ((await page.locator(':focus:is(input, textarea, [contenteditable])').count()) > 0) return undefined;
    const name = anyOf(['j', 'J', 'k', 'ArrowLeft', '1', '2']);
    await page.keyboard.press(name);
    return `press ${name}`;
  },
};

let firstIndex = 0;
const back: Move = {
  make: async (page, { index }) => (index > firstIndex ? page.goBack().then(() => 'Back') : undefined),
};
const forward: Move = {
  make: async (page) =>
    (await page.evaluate('navigation.canGoForward')) ? page.goForward().then(() => 'Forward') : undefined,
};
const reload: Move = { make: (page) => page.reload().then(() => 'reload') };

/** Those that come twice are made twice as often. */
const MOVES: readonly Move[] = [
  ...[click('.rail > a'), click('.rows .row'), pick, back].flatMap((move) => [move, move]),
  click('.item-pane a[href^="/"], .sheet a[href^="/"], .result a, .notice a[href^="/"]'),
  click('.segments button, .dates button, .schema .icon-button'),
  click('.rows .more', [0]),
  fill('.list-head input[type=search]', ['', 'walrus', 'otter', 'pool'], [0]),
  fill('.find input', ['', 'npm', 'task'], [0]),
  fill('.cm-content', ['FROM sessions LIMIT 3', 'SELECT 1'], [0, 1]),
  fill('.dates input', ['2026-01-20', '2026-02-10', '2026-04-01'], [0, 1]),
  scroll,
  key,
  forward,
  reload,
];

test(`the controls, the address and the rows agree all through a random walk (seed ${SEED})`, {
  timeout: STEPS * 3000,
}, async () => {
  const { page, events } = await visit(addressIn(viewer, '/sessions'), { width: SEED % 2 === 1 ? 1280 : 700 });
  const trail: string[] = [];
  /** How each entry of the history was left. */
  const left = new Map<string, Sight>();
  const settled = async (more: (sight: Sight) => void = () => {}): Promise<Sight> => {
    let sight = await look(page);
    const problem = async (): Promise<string> => {
      sight = await look(page);
      try {
        await checkAgreement(sight);
        more(sight);
        // Nothing may have been under way.
        expect(await look(page)).toEqual(sight);
        return '';
      } catch (error) {
        const { actual, expected } = error as { actual?: unknown; expected?: unknown };
        return [error, JSON.stringify({ actual, expected }), `at ${sight.href} after`, ...trail.slice(-8)].join('\n');
      }
    };
    await expect.poll(problem).toBe('');
    left.set(sight.key, sight);
    return sight;
  };

  let before = await settled();
  firstIndex = before.index;
  while (trail.length < STEPS) {
    const move = anyOf(MOVES);
    const made = await move.make(page, before);
    if (made === undefined) continue;
    trail.push(`${made} at ${before.href}`);
    before = await settled((sight) => {
      if (move !== reload && before.hasFocus) expect(sight.hasFocus, 'focus').toBe(true);
      // Past 50 entries the browser drops the oldest, and the index stands still.
      if (move.adds)
        return expect(move.adds, 'entries added').toContain(
          Math.max(sight.index - before.index, Number(sight.key !== before.key)),
        );
      const { href, rows, top } = left.get(sight.key) ?? {};
      expect(sight).toMatchObject({ href, rows, top });
    });
  }
  expect(events.filter((event) => !event.startsWith('console Failed to load resource'))).toEqual([]);
});
