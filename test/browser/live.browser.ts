import { appendFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import * as s from '../../fixtures/stores.js';
import { makeStateFolder, stateFile } from '../../library/background/folder.js';
import { tryLock } from '../../sinks/duckdb/publish/lock.js';
import { startViewer } from '../support/viewer.js';
import { newWorld, type World } from '../support/world.js';
import { addressIn, seriousViolations, useBrowser } from './browser.js';

const visit = useBrowser();

async function open(world: World, path: string, flags: string[] = []) {
  const viewer = await startViewer(world, flags);
  onTestFinished(viewer.stop);
  const { page, events } = await visit(addressIn(viewer, path));
  const says = (text: string) => expect.poll(() => page.locator('main').innerText()).toContain(text);
  return { viewer, page, events, says };
}

/** The entry at the top edge of the transcript, and how far above the edge it starts. */
function topOf(page: Page): Promise<unknown> {
  return page.evaluate(`(() => {
    const edge = document.querySelector('.entries').getBoundingClientRect().top;
    const rows = [...document.querySelectorAll('.entry-row')].map((row) => [row.dataset.entry, row.getBoundingClientRect()]);
    const [id, box] = rows.filter(([, box]) => box.bottom > edge).sort((a, b) => a[1].top - b[1].top)[0];
    return [id, Math.round(edge - box.top)];
  })()`);
}

async function isInView(page: Page, text: string): Promise<boolean> {
  const entry = page.locator('.entries').getByText(text, { exact: true });
  const box = (await entry.count()) === 1 ? await entry.boundingBox() : null;
  return box !== null && box.y > 0 && box.y + box.height <= (page.viewportSize()?.height ?? 0);
}

test('a session that begins is marked, grows, and is followed only by a reader who is at its end', async () => {
  const world = newWorld();
  world.junie('old', [s.prompt('p', 'a walrus')]);
  await world.run();
  // As on a large archive, whose runs rest.
  makeStateFolder(world.db);
  const letRun = await tryLock(stateFile(world.db, 'running'));
  const { viewer, page, events, says } = await open(world, '/sessions');
  await says('a walrus');
  expect(await page.locator('.badge.live').count()).toBe(0);

  const log = (...steps: s.Fields[]) =>
    appendFileSync(world.path('junie/new/events.jsonl'), s.junieLog(steps, Date.now()));
  const thoughts = (from: number, count: number) =>
    Array.from({ length: count }, (_, n) => s.live(s.markdown(`m${from + n}`, `step ${from + n}`)));
  world.junie('new', [s.prompt('p', 'a narwhal')], Date.now());
  const row = page.getByRole('link', { name: 'a narwhal' });
  await expect.poll(() => row.allInnerTexts()).toEqual([expect.stringContaining('Live')]);
  await row.click();
  await page.waitForSelector('.entry');

  log(...thoughts(0, 60), s.live(s.terminal('c', 'npm test', { status: 'IN_PROGRESS' })));
  await expect.poll(() => isInView(page, 'step 59')).toBe(true);
  const command = page.locator('.entry-row', { hasText: 'npm test' });
  await expect.poll(() => command.innerText()).toMatch(/running/i);
  log(
    s.live(s.terminal('c', 'npm test', { status: 'COMPLETED', output: '2 failing', exitCode: 1 })),
    ...thoughts(60, 1),
  );
  await expect.poll(() => isInView(page, 'step 60')).toBe(true);
  await expect.poll(() => command.innerText()).toMatch(/exit 1/i);
  expect(await seriousViolations(page)).toEqual([]);

  await page.evaluate("document.querySelector('.entries').scrollTop = 500");
  const follow = page.getByRole('button', { name: 'Follow the end' });
  await follow.waitFor();
  await expect.poll(() => isInView(page, 'step 15')).toBe(true);
  const top = await topOf(page);
  log(s.prompt('q', 'a beluga'), ...thoughts(61, 20));
  await says('Prompts 2');
  expect(await topOf(page)).toEqual(top);

  // The run that follows changes nothing on the page.
  const { version } = await viewer.json('/api/state');
  const reloaded = page.waitForResponse(
    async (reply) => reply.url().includes('/map') && (await viewer.json('/api/state')).version !== version,
  );
  await letRun?.();
  await reloaded;
  expect([await topOf(page), await page.locator('.banner, progress').count()]).toEqual([top, 0]);
  await follow.click();
  await expect.poll(() => isInView(page, 'step 80')).toBe(true);
  expect(events).toEqual([]);
});

test('no history, and then all of it excluded, each name the cause and the config file', async () => {
  const world = newWorld();
  for (const name of ['DEJA_JUNIE_ROOT', 'DEJA_JETBRAINS_ROOT']) delete world.env[name];
  const { page, says } = await open(world, '/sessions');
  await says(
    `No history was found on this machine. If an agent keeps it in an unusual place, name its folder in the config file ${world.config}`,
  );
  await page.getByRole('link', { name: 'Status' }).last().click();
  await says('Sources');
  expect(await page.locator('main').innerText()).not.toMatch(/--\w+-root|run --demo/);

  world.junie('client', [s.prompt('p', 'a walrus')]);
  world.write('junie/index.jsonl', s.jsonl([s.indexRow('client', '/work/client')]));
  world.configure({ junieRoots: [world.path('junie')], exclude: ['client'] });
  await page.getByRole('button', { name: 'Update now' }).click();
  await says('Every session that was found is of an excluded project');
  await page.goBack();
  await says(`Take a project off "exclude" in the config file ${world.config}`);
  expect(await page.locator('main').innerText()).not.toContain('Nothing new');

  world.configure({ junieRoots: [world.path('junie')] });
  await says('a walrus');
});

test('logs that are gone are told apart from no history, and a stopped server gives the line that starts it', async () => {
  const world = newWorld();
  world.junie('old', [s.prompt('p', 'a walrus')]);
  await world.run();
  world.remove('junie/old');
  const { viewer, page, says } = await open(world, '/status', ['--db', world.db]);
  await says('logs are gone from where they were read. The archive keeps its 1 session.');
  await page.keyboard.press('/');
  await expect
    .poll(() => page.evaluate('[location.pathname, document.activeElement.tagName]'))
    .toEqual(['/sessions', 'INPUT']);

  await viewer.stop();
  await says(`Start it again with deja-etl ui --db ${world.db}`);
  await page.getByRole('link', { name: 'SQL' }).click();
  await says('It needs the viewer’s server, which has stopped.');
});
