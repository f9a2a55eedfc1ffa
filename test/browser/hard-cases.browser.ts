import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import * as s from '../../fixtures/stores.js';
import { MARKUP, writeHostileHistory } from '../support/hostile-history.js';
import { type RunningViewer, startViewer } from '../support/viewer.js';
import { newWorld, World } from '../support/world.js';
import { addressIn, seriousViolations, useBrowser } from './browser.js';

const visit = useBrowser();
const world = new World();
let viewer: RunningViewer;

const ALL_MARKUP = `${MARKUP.join('\n\n')}\n\n[link](javascript:alert(4)) ![image](/fetched.png)`;

beforeAll(async () => {
  writeHostileHistory(world);
  const hostile = [
    s.terminal('fails', ALL_MARKUP, { status: 'FAILED', exitCode: 1, output: `Error: ${ALL_MARKUP}` }),
    s.changed('edit', s.change('page.html', null, ALL_MARKUP)),
    s.markdown('answer', `${ALL_MARKUP}\n\n\`\`\`html\n${ALL_MARKUP}\n\`\`\``),
  ];
  world.junie('hostile', [s.prompt('p', ALL_MARKUP), ...hostile.map((block) => s.live(block))]);

  const log = `${'a line of a long log\n'.repeat(49_000)}the needle\nend`;
  const step = (n: number) =>
    s.terminal(`s${n}`, `echo ${n}`, { exitCode: 0, output: n === 7777 ? log : `output ${n}` });
  world.junie(
    'long',
    Array.from({ length: 10_000 }, (_, n) => (n % 100 === 0 ? s.prompt(`p${n}`, `prompt ${n}`) : s.live(step(n)))),
  );
  await world.run();
  viewer = await startViewer(world, ['--no-update']);
});
afterAll(async () => {
  await viewer.stop();
  world.dispose();
});

describe('hostile text stays text, even without the content security policy', () => {
  const FOREIGN = 'main :is(img, script, iframe, b, [onerror], [onmouseover], [href^="javascript"])';

  test('in the viewer', async () => {
    const { page, events } = await visit(addressIn(viewer, '/'), { bypassCSP: true });
    for (const [path, drawn] of [
      ['/sessions', '.rows'],
      ['/sessions?q=alert', '.rows'],
      ['/sessions/junie:session-0', '.entries'],
      ['/sessions/junie:hostile', '.entries:has(.hljs-tag)'],
      ['/files?path=page.html', '.timeline'],
      [`/errors?error=${encodeURIComponent(`Error: ${MARKUP[0]}`)}`, '.fix'],
      ['/overview?by=model&count=cost', '.overview:has(rect)'],
      ['/sql?q=SELECT title, project, title AS session_id FROM sessions', '.result'],
    ] as const) {
      await page.goto(new URL(path, viewer.url).href);
      if (path.startsWith('/sql')) await page.getByRole('button', { name: 'Run', exact: true }).click();
      await expect.poll(() => page.locator(drawn).first().innerText(), { message: path }).toContain(MARKUP[0]);
      expect(await page.locator(FOREIGN).count(), path).toBe(0);
    }
    expect(events).toEqual([]);
  });

  test('in the HTML transcript, which is accessible and asks for nothing', async () => {
    world.write('hostile.html', world.cli(['show', 'hostile', '--format', 'html']).stdout);
    const { page, events } = await visit(pathToFileURL(world.path('hostile.html')), { bypassCSP: true });
    for (const text of MARKUP) expect(await page.locator('.entry-answer').innerText()).toContain(text);
    expect(await page.locator(`${FOREIGN}, script`).count()).toBe(0);
    expect(events).toEqual([]);
    expect(await seriousViolations(page)).toEqual([]);
  });
});

test.each(['viewer', 'HTML transcript'])('the icons of steps are drawn in the %s', async (place) => {
  world.write('icons.html', world.cli(['show', 'hostile', '--format', 'html']).stdout);
  const file = pathToFileURL(world.path('icons.html'));
  const { page } = await visit(place === 'viewer' ? addressIn(viewer, '/sessions/junie:hostile') : file);
  await page.locator('.entry-edit').waitFor();
  const widths = await page.locator('.step-line use').evaluateAll((all) => all.map((use) => use.getBBox().width));
  expect(widths).toHaveLength(4);
  for (const width of widths) expect(width).toSatisfy((pixels) => pixels > 2 && pixels < 15);
});

test('of 10,000 entries, only those in view are fetched and drawn, and any can be reached', async () => {
  const { page, events } = await visit(addressIn(viewer, '/sessions/junie:long'));
  const inView = (seq: number) =>
    page.waitForFunction((id) => {
      const box = document.getElementById(id)?.getBoundingClientRect();
      return box && box.top > 100 && box.bottom < innerHeight;
    }, `entry-${seq}`);
  await inView(0);
  await page.keyboard.press(']');
  await inView(100);
  await page.getByRole('button', { name: 'prompt 5000' }).click();
  await inView(5000);
  await expect.poll(() => page.locator('.target .entry-place').innerText()).toBe('#5000');
  await page.reload();
  await inView(5000);

  // The word is at the end of a folded output of 1 MiB.
  await page.getByLabel('Find in session').fill('needle');
  // The reader scrolls away right after the frame that shows it, while the rows around it are still being measured.
  await page.waitForFunction(() => {
    const box = [...(CSS.highlights.get('current') ?? [])][0]?.getBoundingClientRect();
    const isInView = box && box.top > 100 && box.bottom < innerHeight;
    if (isInView) setTimeout(() => document.querySelector('.entries')?.scrollTo(0, 1e9));
    return isInView;
  });
  await inView(9990);
  expect(await page.locator('.entry').count()).toBeLessThan(100);
  expect(
    await page.evaluate('performance.getEntriesByType("resource").filter(({ name }) => name.includes("from=")).length'),
  ).toBeLessThan(20);
  expect(events).toEqual([]);
});

test('no archive, a later run, a forgotten session, a wrong token and a stopped server each say what to do', async () => {
  const fresh = newWorld();
  fresh.junie('first', [s.prompt('p', 'a walrus')]);
  const server = await startViewer(fresh, ['--no-update']);
  onTestFinished(server.stop);
  const { page } = await visit(new URL('/', server.url));
  const says = (text: string) => expect.poll(() => page.locator('main').innerText()).toContain(text);
  await says('Open the address that deja-etl ui printed');
  await page.goto(server.url.href);
  await says('There is no archive yet');
  await page.getByRole('button', { name: 'Load my history' }).click();
  await page.getByRole('link', { name: 'a walrus' }).click();
  await page.waitForSelector('.entry');

  expect(fresh.cli(['forget', 'junie:first', '--yes']).status).toBe(0);
  await says('This session is not in the archive');

  fresh.junie('second', [s.prompt('p', 'a narwhal')]);
  await page.getByRole('link', { name: 'Status' }).first().click();
  await says('1 to read');
  await page.getByRole('button', { name: 'Update now' }).click();
  await says('Loaded 1 new session');
  await says('1 session, 1 entry');

  await server.stop();
  await says('Start it again with deja-etl ui');
});
