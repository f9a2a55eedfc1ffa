import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { MARKUP, writeHostileHistory } from '../support/hostile-history.js';
import { demoArchive } from '../support/shared-archive.js';
import { World } from '../support/world.js';
import { type PageOptions, useBrowser, type Visit } from './browser.js';

const demo = new World();
const hostile = new World();
const REPORTS = {
  demo: [demo, '--demo'],
  chats: [demo, '--demo', '--source', 'jetbrains', '--until', '2026-09'],
  empty: [demo, '--demo', '--until', '2001-01'],
  hostile: [hostile],
} as const;
type Name = keyof typeof REPORTS;

const visit = useBrowser();

beforeAll(async () => {
  writeHostileHistory(hostile);
  await hostile.run();
  demo.copyArchive(await demoArchive());
  for (const [name, [world, ...flags]] of Object.entries(REPORTS)) {
    const { status, stderr } = world.cli(['report', '--db', world.db, '--out', `${name}.html`, ...flags]);
    expect(status, stderr).toBe(0);
  }
});

afterAll(() => {
  demo.dispose();
  hostile.dispose();
});

function open(name: Name, options?: PageOptions): Promise<Visit> {
  return visit(pathToFileURL(REPORTS[name][0].path(`${name}.html`)), options);
}

test.each(Object.keys(REPORTS) as Name[])(
  'the %s report makes no request, logs nothing, and fits each width with one legible drawing of each chart',
  async (name) => {
    const { page, events } = await open(name);
    for (const width of [320, 600, 800, 1280]) {
      await page.setViewportSize({ width, height: 800 });
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
      const scales = await page
        .locator('svg:visible')
        .evaluateAll((all) => all.map((svg) => svg.getBoundingClientRect().width / Number(svg.getAttribute('width'))));
      expect(scales, `${width} px`).toHaveLength(await page.locator('.chart').count());
      for (const scale of scales) {
        expect(scale, `${width} px`).toBeGreaterThan(0.8);
        expect(scale, `${width} px`).toBeLessThan(1.3);
      }
    }
    expect(events).toEqual([]);
  },
);

test('hostile text stays text, even without the content security policy', async () => {
  const { page, events } = await open('hostile', { bypassCSP: true });
  expect(await page.locator('img, script, iframe, b, [onerror], [onmouseover]').count()).toBe(0);
  for (const heading of ['Commands that fail most', 'Most expensive sessions', 'Cost over time']) {
    const shown = await page.locator('section', { hasText: heading }).innerText();
    for (const text of MARKUP) expect(shown).toContain(text);
  }
  const tooltips = (await page.locator('svg:visible title').allTextContents()).join('\n');
  for (const text of MARKUP) expect(tooltips).toContain(text);
  expect(events).toEqual([]);
});

test.each(['light', 'dark'] as const)('text has the contrast of WCAG AA in the %s scheme', async (colorScheme) => {
  const { page } = await open('demo', { colorScheme });
  const luminance = async (selector: string, property: string): Promise<number> => {
    const colour = await page.evaluate<string>(`getComputedStyle(document.querySelector('${selector}')).${property}`);
    const [r = 0, g = 0, b = 0] = (colour.match(/\d+/g) ?? [])
      .map((part) => Number(part) / 255)
      .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const card = await luminance('section', 'backgroundColor');
  expect(card > 0.5).toBe(colorScheme === 'light');
  for (const selector of ['h2', '.details', '.added', '.removed', 'svg text']) {
    const text = await luminance(selector, selector === 'svg text' ? 'fill' : 'color');
    expect((Math.max(text, card) + 0.05) / (Math.min(text, card) + 0.05), selector).toBeGreaterThan(4.5);
  }
});
