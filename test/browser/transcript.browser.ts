import { appendFileSync, readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { compact } from '../../display/figures.js';
import * as c from '../../fixtures/claude-log.js';
import * as s from '../../fixtures/stores.js';
import { type RunningViewer, startViewer } from '../support/viewer.js';
import { World } from '../support/world.js';
import { addressIn, seriousViolations, useBrowser } from './browser.js';

const WORK = '/sessions/claude:work';
const LONG = '/sessions/junie:long';

const visit = useBrowser();
const world = new World();
let viewer: RunningViewer;

const lines = (count: number, word: string) => Array.from({ length: count }, (_, n) => `${word} ${n}`).join('\n');
const step = (n: number) => s.live(s.terminal(`s${n}`, `echo ${n}`, { exitCode: 0, output: `output ${n}` }));
const steps = (count: number) =>
  Array.from({ length: count }, (_, n) => (n % 50 ? step(n) : s.prompt(`p${n}`, `prompt ${n}`)));
const task = (id: string, description: string) =>
  c.call(id, 'Task', { description, prompt: 'Go', subagent_type: 'Explore' });
const delegated = (agentId: string, callId: string, from: number, count: number) =>
  c.relayed(
    agentId,
    callId,
    Array.from({ length: count }, (_, n) => c.bash(`${agentId}-${from + n}`, `ls ${from + n}`)).flat(),
  );
const CROWD = [
  c.user('crowd', 'Look around'),
  task('left', 'Look left'),
  task('right', 'Look right'),
  ...delegated('c3', 'left', 0, 5),
  ...delegated('d4', 'right', 0, 70),
];

beforeAll(async () => {
  const work = [
    c.user('plan', 'Implement the following plan:\n\n# Tune the pool\n\nRaise **its size**.'),
    task('one', 'Find the tests'),
    task('two', 'Find the docs'),
    ...c.relayed('a1', 'one', c.bash('a1', 'ls tests')),
    ...c.relayed('b2', 'two', c.bash('b1', 'ls docs', 'a heron')),
    ...c.relayed('a1', 'one', c.bash('a2', 'cat tests/a', 'one heron')),
    ...c.relayed('b2', 'two', c.bash('b2', 'cat docs/b')),
    c.result('one', 'Found them', { agentId: 'a1' }),
    c.result('two', 'Found those', { agentId: 'b2' }),
    c.call('rm', 'Bash', { command: 'rm -r build' }),
    c.error('rm', "The user doesn't want to proceed with this tool use."),
    c.user('own', '<bash-input>git pull</bash-input>'),
    c.call('exit', 'ExitPlanMode', { plan: '# Commit it' }),
    c.result('exit', 'User has approved your plan.'),
    c.call('edit', 'Edit', { file_path: '/src/shop/pool.kt', old_string: 'size = 5', new_string: 'size = 20' }),
    c.result('edit', 'Updated'),
    ...c.bash('commit', 'git commit -am "Raise the pool"', '[main 1a2b3c4] Raise the pool\n 1 file changed'),
    c.answer('done', 'The **pool is** now `much`\nlarger. A heron, and a *heron*.'),
    c.user('log', lines(80, 'pasted')),
    ...c.bash('noisy', 'make', `${lines(90_000, 'compiled')}\nthe last heron`),
  ];
  world.env.DEJA_CLAUDE_ROOT = world.path('claude');
  world.write(`claude/${c.PROJECT}/work.jsonl`, c.log('work', work));
  world.write(`claude/${c.PROJECT}/crowd.jsonl`, c.log('crowd', CROWD));
  const mend = [
    c.user('mend', `Mend the build, ${'and take care '.repeat(20)}`),
    c.call('red', 'Bash', { command: 'make jar' }),
    c.error('red', 'Exit code 1\nError: the jar is sealed'),
    c.call('unseal', 'Edit', { file_path: '/src/shop/jar.mk', old_string: 'seal = 1', new_string: 'seal = 0' }),
    c.result('unseal', 'Updated'),
    ...c.bash('green', 'make jar'),
    c.answer('mended', '1. Unsealed\n2. Built\n\nThen:\n\n3. Shipped'),
  ];
  world.write(`claude/${c.PROJECT}/mend.jsonl`, c.log('mend', mend));
  world.junie('long', steps(400));
  world.junie('growing', steps(80));
  expect(world.cli(['run'])).toMatchObject({ status: 0 });
  viewer = await startViewer(world);
});
afterAll(async () => {
  await viewer.stop();
  world.dispose();
});

const open = (path: string, width = 1400) => visit(addressIn(viewer, path), { width });
const texts = (page: Page, selector: string) => expect.poll(() => page.locator(selector).allInnerTexts());
const counter = (page: Page) => texts(page, '.find [role=status]');

/** The entry at the top edge, and how far it has passed it, in steps of 7 px: a scroll keeps no fractions. */
const top = (page: Page) =>
  page.evaluate(() => {
    const edge = document.querySelector('.entries')?.getBoundingClientRect().top ?? 0;
    const [first] = [...document.querySelectorAll('.entry')].filter(
      (entry) => entry.getBoundingClientRect().bottom > edge + 1,
    );
    return first && `${first.id} ${Math.round((edge - first.getBoundingClientRect().top) / 7)}`;
  });

/** The text of the current match, if it is what the screen shows at its place. */
const visibleMatch = (page: Page) =>
  page.evaluate(() => {
    const [range] = [...(CSS.highlights.get('current') ?? [])] as Range[];
    const [box] = range?.getClientRects() ?? [];
    const drawn = box && document.elementFromPoint(box.left + 1, box.top + box.height / 2);
    return drawn?.contains(range?.startContainer ?? null) ? `${drawn.closest('.entry')?.id} ${range}` : null;
  });

/** Scrolls until that entry has passed the top edge by some pixels. Returns that place. */
async function readOn(page: Page, seq: number): Promise<string | undefined> {
  await page.waitForFunction((seq) => {
    const box = document.querySelector('.entries');
    if (!box || box.querySelector('.entry-pending')) return false;
    const { left, top } = box.getBoundingClientRect();
    const near =
      document.getElementById(`entry-${seq}`) ?? document.elementFromPoint(left + 200, top + 60)?.closest('.entry');
    if (!near) return false;
    const distance = near.getBoundingClientRect().top - top + 7 + 28 * (seq - Number(near.id.slice('entry-'.length)));
    if (Math.abs(distance) > 1) box.scrollBy(0, distance);
    return Math.abs(distance) <= 1;
  }, seq);
  await expect.poll(() => top(page)).toContain(`entry-${seq} `);
  return top(page);
}

test('plans, refusals, the person’s commands and sub-agents’ work show as what they are', async () => {
  const { page, events } = await open(WORK);
  await texts(page, '.approved .facts strong').toEqual(['Plan you approved', 'Plan you approved']);
  await texts(page, '.approved .title').toEqual(['Tune the pool', 'Commit it']);
  await texts(page, '.refused').toEqual([expect.stringMatching(/^Not run\s+rm -r build\s+you declined it\s+refused$/)]);
  await texts(page, '.by-person').toEqual([expect.stringMatching(/^You ran\s+git pull$/)]);
  await texts(page, ':is(.entry-tool, .delegated) .step-line > code').toEqual([
    expect.stringContaining('Find the tests'),
    'ls tests',
    'cat tests/a',
    expect.stringContaining('Find the docs'),
    'ls docs',
    'cat docs/b',
  ]);
  expect(await page.locator('.subagent').count()).toBe(2);
  const { usage } = await viewer.json(`/api${WORK}/map`);
  expect(usage.cache_read_tokens).toBeGreaterThan(0);
  const all = usage.input_tokens + usage.output_tokens + usage.cache_read_tokens + usage.cache_write_tokens;
  await texts(page, '.session-head .facts').toEqual([expect.stringContaining(`${compact(all)} tokens`)]);
  expect(await seriousViolations(page)).toEqual([]);
  expect(events).toEqual([]);
});

test('a saved page has each sub-agent’s work under its task too', async () => {
  const { page } = await open(WORK);
  await page.getByText('Export', { exact: true }).click();
  const saved = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Save as a page' }).click();
  const html = readFileSync(await (await saved).path(), 'utf8').replaceAll(/<[^<>]*>/g, '');
  expect([...new Set(html.match(/(?:ls|cat) (?:tests|docs)(?:\/[ab])?/g))]).toEqual([
    'ls tests',
    'cat tests/a',
    'ls docs',
    'cat docs/b',
  ]);
});

test('a fix shows that its title is cut, and no line numbers in a diff with no known position', async () => {
  const { page } = await open('/errors');
  await page.getByLabel('An error, or a whole log').fill('Error: the jar is sealed');
  await page.getByRole('button', { name: 'Find the fix' }).click();
  await texts(page, '.fix h2').toEqual([expect.stringMatching(/^Mend the build, .*…$/)]);
  await texts(page, '.fix .diff-line:not(.hunk)').toEqual(['seal = 1', 'seal = 0']);
  expect(await page.locator('.fix [data-number]').count()).toBe(0);
});

test('a numbered list counts from its first number', async () => {
  const { page } = await open('/sessions/claude:mend');
  const starts = () =>
    page.locator('.entry-answer ol').evaluateAll((lists) => lists.map((list) => list.getAttribute('start')));
  await expect.poll(starts).toEqual(['1', '3']);
});

test('a commit and a place are links to their entries, also a second time', async () => {
  const { page } = await open(`${LONG}?at=120`);
  await texts(page, '.target .entry-place').toEqual(['#120']);
  await page.getByRole('link', { name: '#125' }).click();
  await texts(page, '.target .entry-place').toEqual(['#125']);
  const there = await top(page);
  await page.getByRole('link', { name: '#125' }).evaluate((link) => link.closest('.entries')?.scrollBy(0, -200));
  await expect.poll(() => top(page)).not.toBe(there);
  await page.getByRole('link', { name: '#125' }).click();
  await expect.poll(() => top(page)).toBe(there);

  await page.goto(new URL(`${WORK}?show=messages`, viewer.url).href);
  await page.getByRole('button', { name: 'Commits 1' }).click();
  expect(await page.getByLabel('Why 1a2b3c4 was made').getAttribute('href')).toBe(
    '/files?why=1a2b3c4&in=%2Fsrc%2Fshop',
  );
  await page.locator('.commits .row').click();
  await texts(page, '.target').toEqual([expect.stringContaining('[main 1a2b3c4] Raise the pool')]);
});

test('what is cut has a way to the rest, or says that there is none', async () => {
  const { page } = await open(WORK);
  await texts(page, '.diff-line').toEqual(['@@', 'size = 5', 'size = 20']);
  expect(await page.locator('.diff-line[data-number]').count()).toBe(0);
  const hidden = () => page.locator('.scroller:has(.typed)').evaluate((box) => box.scrollHeight - box.clientHeight);
  await page.getByRole('button', { name: /pasted 0/ }).click();
  expect(await hidden()).toBeGreaterThan(0);
  await page.locator('.entry-command:has(.badge.warn) summary').click();
  await texts(page, '.cut-note').toEqual([expect.stringContaining('the rest was not kept')]);
  await page.getByText('Show all 80 lines').click();
  await expect.poll(hidden).toBe(0);
  await page.reload();
  await expect.poll(hidden).toBe(0);
});

test('Find crosses markup, counts matches, shows each, and tells of those that the filter hides', async () => {
  const { page } = await open(WORK);
  const field = page.getByLabel('Find in session');
  await field.fill('the pool is now much larger');
  await counter(page).toEqual(['1/1']);
  await expect.poll(() => visibleMatch(page)).toMatch(/The pool is now much\s*larger$/);

  await page.getByRole('button', { name: /^Messages/ }).click();
  await field.fill('HERON');
  await counter(page).toEqual(['1/2']);
  await texts(page, '.find-note').toEqual([expect.stringContaining('3 matches are in entries that the filter hides')]);
  await page.getByRole('link', { name: 'Show all entries' }).click();
  await counter(page).toEqual(['5/5']);
  await expect.poll(() => visibleMatch(page)).toBe('entry-14 heron');
  // The first sub-agent's match comes first, though it was logged later.
  for (const [n, seq] of [5, 4, 12, 12].entries()) {
    await page.keyboard.press('F3');
    await counter(page).toEqual([`${n + 1}/5`]);
    await expect.poll(() => visibleMatch(page)).toBe(`entry-${seq} heron`);
  }
  await page.keyboard.press('Shift+F3');
  await counter(page).toEqual(['3/5']);
});

test('the place outlasts another view, Back, a reload, and a run while Find has text', async () => {
  const { page } = await open(`${LONG}?find=output 12`);
  await counter(page).toEqual(['1/11']);
  await expect.poll(() => visibleMatch(page)).toBe('entry-12 output 12');
  const place = await readOn(page, 260);
  const isKept = () => expect.poll(() => top(page)).toBe(place);
  for (const back of [() => page.keyboard.press('1'), () => page.goBack()]) {
    await page.keyboard.press('6');
    await expect.poll(() => page.title()).toContain('Status');
    await back();
    await isKept();
  }
  await page.reload();
  await counter(page).toEqual(['1/11']);
  await isKept();

  world.junie('long', [...steps(400), step(1200)]);
  expect(world.cli(['run'])).toMatchObject({ status: 0 });
  await counter(page).toEqual(['1/12']);
  await isKept();
});

test('a live transcript grows, gives a running step its result, and follows only from the end', async () => {
  const { page, events } = await open('/sessions/junie:growing');
  const write = (event: s.LogEvent) =>
    appendFileSync(world.path('junie/growing/events.jsonl'), s.junieLog([event], Date.now()));
  const isInView = (seq: number) =>
    page.waitForFunction(
      (id) => (document.getElementById(id)?.getBoundingClientRect().bottom ?? 1e9) < innerHeight,
      `entry-${seq}`,
    );
  const place = await readOn(page, 20);
  write(s.live(s.terminal('slow', 'make slow', { status: 'IN_PROGRESS' })));
  await page.getByRole('button', { name: 'All 81' }).waitFor();
  await texts(page, '.session-head .badge').toEqual(['Live']);
  expect(await top(page)).toBe(place);

  await page.locator('.entries').press('End');
  await texts(page, '#entry-80 .badge').toEqual(['running']);
  write(s.live(s.terminal('slow', 'make slow', { status: 'FAILED', exitCode: 2, output: lines(20, 'broken') })));
  write(s.live(s.markdown('sorry', 'It broke.')));
  await texts(page, '#entry-80 .badge').toEqual(['exit 2']);
  await isInView(81);
  expect(events).toEqual([]);
});

test('a sub-agent that goes on above the reader does not move them', async () => {
  const { page } = await open('/sessions/claude:crowd');
  const place = await readOn(page, 30);
  world.write(`claude/${c.PROJECT}/crowd.jsonl`, c.log('crowd', [...CROWD, ...delegated('c3', 'left', 5, 40)]));
  await page.getByRole('button', { name: 'All 118' }).waitFor();
  await expect.poll(() => top(page)).toBe(place);
});

test('at 1,280 px the side panel covers nothing and closes, and at 390 px every control is on the screen', async () => {
  const { page } = await open(`${WORK}?find=heron`, 1280);
  const toggle = page.getByRole('button', { name: 'Prompts, files and commits' });
  const panel = page.locator('.side-panel');
  for (const close of [() => page.keyboard.press('Escape'), () => page.getByLabel('Close the panel').click()]) {
    await toggle.click();
    const [side, entries] = [await panel.boundingBox(), await page.locator('.entries').boundingBox()];
    expect(entries.x + entries.width).toBeLessThanOrEqual(side.x);
    await close();
    await panel.waitFor({ state: 'detached' });
    expect(await page.evaluate('document.activeElement.localName')).not.toBe('body');
  }

  await page.setViewportSize({ width: 390, height: 800 });
  const outside = () =>
    page.locator('.item-pane :is(a, button, input, summary, .menu):visible').evaluateAll((controls) =>
      controls.flatMap((control) => {
        const { left, right } = control.getBoundingClientRect();
        return left < 0 || right > innerWidth ? control.outerHTML.slice(0, 100) : [];
      }),
    );
  await expect.poll(outside).toEqual([]);
  await page.getByRole('button', { name: 'Export' }).click();
  await page.getByRole('button', { name: 'Save as a page' }).waitFor();
  expect(await outside()).toEqual([]);
  await page.keyboard.press('Escape');
  await toggle.click();
  await page.getByRole('button', { name: /pasted 0/ }).click();
  await panel.waitFor({ state: 'detached' });
  await texts(page, '.target').toEqual([expect.stringContaining('pasted 0')]);
});
