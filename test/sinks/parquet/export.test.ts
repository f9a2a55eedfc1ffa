import { once } from 'node:events';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import {
  asked,
  change,
  changed,
  chat,
  indexRow,
  jsonl,
  live,
  prompt,
  T0,
  terminal,
  usage,
  workspace,
} from '../../../fixtures/stores.js';
import { loadSettings } from '../../../library/settings/settings.js';
import { forget } from '../../../library/write/forget.js';
import { TABLES } from '../../../sinks/parquet/layout.js';
import { sharedArchive } from '../../support/shared-archive.js';
import { newWorld, type World } from '../../support/world.js';
import { exportOf, filesIn, lakeRows } from './lake.js';

const MONTH = 31 * 86_400_000;
const SEPTEMBER = 'lake/entries/archive=ann/month=2026-09/data.parquet';
const MANIFEST = 'lake/_manifests/ann.json';

/** The project shop in September and blog in October. Every text has the word "private". */
function writeStores(world: World): void {
  world.configure({ name: 'ann' });
  world.junie('a', [
    prompt('p', 'private prompt'),
    live(terminal('t', 'private command', { output: 'private output', details: 'private label' })),
    live(changed('c', change('private.ts', 'private\n', 'private too\n'))),
    live(usage('small', 0.5, 10, 1)),
  ]);
  world.junie('b', [prompt('p', 'private again')], T0 + MONTH);
  const blog = { ...indexRow('b', '/private/blog'), createdAt: T0 + MONTH };
  world.write('junie/index.jsonl', jsonl([indexRow('a', '/private/shop', 'private title'), blog]));
}

/** Worlds of one `id` hold copies of one archive. */
async function loadedWorld(id = 'first'): Promise<World> {
  const world = newWorld();
  writeStores(world);
  const archive = await sharedArchive(`export-${id}`, (builder) => {
    writeStores(builder);
    return builder.run();
  });
  world.copyArchive(archive);
  return world;
}

async function expectLakeToEqualArchive(world: World): Promise<void> {
  const all = (columns: string): string =>
    `SELECT ${TABLES.map((table) => `(SELECT list(r ORDER BY r) FROM (SELECT ${columns} FROM ${table}) r)`).join()}`;
  expect(await lakeRows(world.path('lake'), all('* EXCLUDE (archive)'))).toEqual(await world.rows(all('*')));
}

function copyOf(world: World): World {
  const copy = newWorld();
  cpSync(world.db, copy.db);
  copy.configure({ name: 'ann' });
  return copy;
}

describe('keeping up with the archive', () => {
  test('only the month that changed is written, and what was forgotten goes', async () => {
    const world = await loadedWorld();
    expect(await exportOf(world)).toMatchObject({ months_written: ['2026-09', '2026-10'], rows: { entries: 4 } });
    const before = filesIn(world.path('lake'));
    expect(await exportOf(world)).toMatchObject({ months_written: [], months_unchanged: 2, rows: { entries: 4 } });
    expect(filesIn(world.path('lake'))).toEqual(before);

    world.junie('b', [prompt('p', 'private again'), prompt('q', 'more')], T0 + MONTH);
    expect((await world.run({ export: world.path('lake') })).export?.months_written).toEqual(['2026-10']);
    await expectLakeToEqualArchive(world);

    const settings = await loadSettings({ db: world.db, config: world.config });
    await forget(settings, ['junie:b']);
    expect(await exportOf(world)).toMatchObject({ months_written: [], files_removed: 3 });
    expect(existsSync(world.path('lake/entries/archive=ann/month=2026-10'))).toBe(false);
    await forget(settings, ['junie:a']);
    expect((await exportOf(world)).months_written).toEqual(['0000-00']);
    await expectLakeToEqualArchive(world);
  });

  test('a chat leaves once its Junie session hides it, and new redaction rules reach the files', async () => {
    const world = await loadedWorld();
    world.write('jetbrains/Idea2026.2/workspace/w.xml', workspace([chat('c', [asked('m', 'hand over')])]));
    world.write('jetbrains/Idea2026.2/aia-task-history/c.agentsession', 'acp.registry.junie:twin');
    world.write('jetbrains/Idea2026.2/aia-task-history/c.events', 'AUI_EVENTS_V1\n');
    const ids = async (): Promise<unknown[]> => {
      await world.run({ export: world.path('lake') });
      return (await lakeRows(world.path('lake'), 'SELECT native_id FROM sessions ORDER BY 1')).flat();
    };
    expect(await ids()).toEqual(['a', 'b', 'c']);
    world.junie('twin', [prompt('p', 'hand over')], T0 + 2 * MONTH);
    expect(await ids()).toEqual(['a', 'b', 'twin']);
    world.configure({ name: 'ann', redact: ['again'] });
    await ids();
    expect(await lakeRows(world.path('lake'), "FROM entries WHERE text LIKE '%again%'")).toEqual([]);
  });

  test('a file that is missing, cut short or altered is written again', async () => {
    const world = await loadedWorld();
    await exportOf(world);
    const whole = readFileSync(world.path(SEPTEMBER));
    for (const damaged of [null, whole.subarray(0, 99), Buffer.alloc(whole.length)]) {
      if (damaged) world.write(SEPTEMBER, damaged);
      else world.remove(SEPTEMBER);
      expect((await exportOf(world)).months_written).toEqual(['2026-09']);
    }
    world.write(SEPTEMBER, whole);
    world.write(MANIFEST, `\uFEFF${world.read(MANIFEST).replaceAll('\n', '\r\n')}`);
    expect((await exportOf(world)).months_written).toEqual([]);
  });

  test("other people's files stay, also in a month that goes", async () => {
    const world = await loadedWorld();
    await exportOf(world);
    const theirs = ['views.sql', '_manifests/bob.json', 'entries/archive=ann/month=2026-10/notes.txt'];
    for (const file of theirs) world.write(`lake/${file}`, 'theirs');
    expect((await exportOf(world, { projects: ['shop'] })).files_removed).toBe(3);
    for (const file of theirs) expect(world.read(`lake/${file}`)).toBe('theirs');
  });
});

describe('the selection', () => {
  test('--no-content leaves no text in any column, and keeps the costs and the types', async () => {
    const world = await loadedWorld();
    const everything = 'SELECT (SELECT list(s) FROM sessions s), (SELECT list(e) FROM entries e)';
    const types = 'DESCRIBE FROM sessions, entries';
    await exportOf(world);
    const typesBefore = await lakeRows(world.path('lake'), types);
    expect(JSON.stringify(await lakeRows(world.path('lake'), everything))).toContain('private');
    await exportOf(world, { content: false });
    expect(JSON.stringify(await lakeRows(world.path('lake'), everything))).not.toContain('private');
    expect(await lakeRows(world.path('lake'), types)).toEqual(typesBefore);
    expect(await lakeRows(world.path('lake'), 'SELECT project, cost_usd FROM usage')).toEqual([['shop', 0.5]]);
  });

  test('each half holds until it is named again', async () => {
    const world = await loadedWorld();
    const exported = async (...args: string[]) => JSON.parse((await world.call([...args, '--json'])).stdout);
    await exportOf(world, { content: false });
    const shop = { projects: ['/private/shop'], content: false, rows: { sessions: 1 } };
    expect(await exported('export', 'lake', '--project', '/private/shop')).toMatchObject(shop);
    expect(await exported('run', '--export', 'lake')).toMatchObject({ export: shop, export_error: null });
    expect(await exported('export', 'lake', '--all-projects', '--content')).toMatchObject({
      projects: [],
      content: true,
    });
    await expectLakeToEqualArchive(world);
  });

  test('a mistyped project, a damaged manifest or a lost one changes nothing', async () => {
    const world = await loadedWorld();
    await exportOf(world, { content: false });
    await expect(exportOf(world, { projects: ['shop', 'blgo'] })).rejects.toThrow('project "blgo"');
    world.write(MANIFEST, '{"format"');
    await expect(exportOf(world)).rejects.toThrow('is damaged');
    world.remove(MANIFEST);
    await expect(exportOf(world)).rejects.toThrow('not their manifest');
    expect(await lakeRows(world.path('lake'), 'SELECT count(*), count(text) FROM entries')).toEqual([[4, 0]]);
    expect((await exportOf(world, { projects: [], sources: [], content: false })).months_written).toHaveLength(2);
  });
});

describe('names', () => {
  test('a renamed archive takes its selection along and leaves nothing behind', async () => {
    const world = await loadedWorld();
    await exportOf(world, { content: false });
    for (const name of ['ANN', 'laptop']) {
      world.configure({ name });
      expect(await exportOf(world)).toMatchObject({ name, content: false, files_removed: 6 });
    }
    expect(Object.keys(filesIn(world.path('lake'))).filter((file) => !file.includes('laptop'))).toEqual(['views.sql']);
  });

  test("a copy that fell behind is refused, and under a new name it leaves the other's files", async () => {
    const world = await loadedWorld();
    const folder = world.path('lake');
    const stale = copyOf(world);
    world.junie('c', [prompt('p', 'new')]);
    await world.run({ export: folder });
    const before = filesIn(folder);
    await expect(exportOf(stale, { folder })).rejects.toThrow(/a copy of this archive.*"name"/s);

    // This one has made every run that the manifest names, just as a renamed archive has.
    const fresh = copyOf(world);
    fresh.configure({ name: 'desktop' });
    expect(await exportOf(fresh, { folder })).toMatchObject({ other_names: ['ann'], files_removed: 0 });
    expect(filesIn(folder)).toMatchObject(before);
  });

  test('another archive cannot take the name, in any letter case', async () => {
    const [world, other] = [await loadedWorld(), await loadedWorld('second')];
    const { folder } = await exportOf(world);
    await expect(exportOf(other, { folder })).rejects.toThrow('belongs to another archive');
    other.configure({ name: 'Ann' });
    await expect(exportOf(other, { folder })).rejects.toThrow('another archive is named "ann"');
  });
});

describe('failures', () => {
  test('a run whose export fails keeps what it loaded and exits 3', async () => {
    const world = newWorld();
    world.junie('a', [prompt('p', 'hello')]);
    world.write('lake', 'a file');
    expect(await world.call(['run', '--export', 'lake'])).toMatchObject({
      status: 3,
      stderr: expect.stringMatching(/is not a folder/),
    });
    expect(await world.call(['export', 'lake/below'])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^Cannot export to lake\/below/),
    });
    expect(await world.rows('SELECT text FROM messages')).toEqual([['hello']]);
  });

  test('without an archive nothing is made', async () => {
    const world = newWorld();
    await expect(exportOf(world)).rejects.toThrow('There is no archive');
    expect(existsSync(world.path('data'))).toBe(false);
    expect(await world.run({ export: world.path('lake') })).toMatchObject({ export: null, export_error: null });
    expect(existsSync(world.path('lake'))).toBe(false);
  });

  test('of two exports at once, one is refused', async () => {
    const world = await loadedWorld();
    const outcomes = await Promise.allSettled([exportOf(world), exportOf(world)]);
    const refusals = outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? [outcome.reason.message] : []));
    expect(refusals).toEqual([expect.stringMatching(/^The export to .* is being written/)]);
    await expectLakeToEqualArchive(world);
  });

  test('after a kill, the next export has the selection and clears the drafts', async () => {
    const world = await loadedWorld();
    for (let n = 2; n < 20; n++) world.junie(`s${n}`, [prompt('p', 'private')], T0 + n * MONTH);
    await world.run();
    const child = world.start(['export', 'lake', '--no-content']);
    const ended = once(child, 'exit');
    while (!existsSync(world.path(MANIFEST)) && child.exitCode === null) await sleep(1);
    child.kill('SIGKILL');
    await ended;

    expect(await exportOf(world)).toMatchObject({ content: false, rows: { sessions: 20 } });
    const others = Object.keys(filesIn(world.path('lake'))).filter((file) => !file.endsWith('data.parquet'));
    expect(others.sort()).toEqual(['_manifests/ann.json', 'views.sql']);
    expect(await lakeRows(world.path('lake'), 'SELECT count(*), count(text) FROM entries')).toEqual([[22, 0]]);
  });
});
