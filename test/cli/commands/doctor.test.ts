import { appendFileSync, chmodSync, readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkupLines } from '../../../cli/terminal/upkeep/checkup.js';
import * as s from '../../../fixtures/stores.js';
import { diagnose } from '../../../library/checks/doctor.js';
import { ADVICE } from '../../../sources/problem-advice.js';
import { delegate, index, say, tamper } from '../../support/archive-probes.js';
import { worldThatSaid } from '../../support/shared-archive.js';
import { newWorld, type World } from '../../support/world.js';

/** Diagnoses the world, and checks that doing so touched no file. */
async function doctor(world: World, junieRoots = [world.path('junie')]) {
  const files = () =>
    readdirSync(world.dir, { recursive: true, encoding: 'utf8' }).map((name) => [
      name,
      statSync(world.path(name)).ctimeMs,
    ]);
  const before = files();
  const options = { db: world.db, config: world.config, junieRoots, source: 'junie' };
  const diagnosis = await diagnose(options, (command) => `deja-etl ${command}`);
  expect(files()).toEqual(before);
  return {
    ...diagnosis,
    codes: diagnosis.faults.map(({ code }) => code),
    remedies: diagnosis.faults.map(({ remedy }) => remedy).join('\n'),
  };
}

const loaded = () => worldThatSaid('one', 'two');

test('with no archive, it tells what each root holds', async () => {
  const world = newWorld();
  say(world, 'a', 'one');
  expect(
    await doctor(
      world,
      ['junie', 'jetbrains', 'gone'].map((name) => world.path(name)),
    ),
  ).toMatchObject({
    archive: { state: 'missing' },
    roots: [
      { units: 1, units_due: 1, sessions: 0, bytes: statSync(world.path('junie/a/events.jsonl')).size },
      { exists: true, units: 0 },
      { exists: false },
    ],
    codes: ['no-archive', 'root-empty', 'root-missing'],
  });
  expect((await doctor(world, [])).codes).toEqual(['no-archive', 'no-history']);
});

test('it gives damage and unknown kinds their remedies, and says when the file is gone', async () => {
  const world = newWorld();
  world.junie('a', [s.prompt('r', 'one'), { kind: 'TeleportEvent' }, { kind: 'TeleportEvent' }]);
  appendFileSync(world.path('junie/a/events.jsonl'), 'junk\n');
  await world.run();
  expect(await doctor(world)).toMatchObject({
    archive: { state: 'current', sessions: 1, entries: 1, bytes: statSync(world.db).size },
    roots: [{ units: 1, units_due: 0, sessions: 1 }],
    problems: [{ line: 4, file_exists: true, remedy: ADVICE['bad-json'] }],
    unknown_kinds: [{ source: 'junie', kind: 'TeleportEvent', occurrences: 2 }],
    codes: [],
  });
  world.remove('junie/a');
  expect((await doctor(world)).problems).toMatchObject([
    { file_exists: false, remedy: expect.stringContaining('is gone') },
  ]);
});

test('it goes on past a broken config file, a bad pattern and what lies beside the archive', async () => {
  const world = await loaded();
  chmodSync(world.config, 0o600);
  for (const config of [{ exlude: [] }, { redact: ['('] }]) {
    world.configure(config);
    expect(await doctor(world)).toMatchObject({
      config: { state: 'broken' },
      archive: { entries: 2 },
      codes: ['broken-config'],
    });
  }
  world.configure({ redact: ['quokka'] });
  world.write(`${world.db}.wal`, '');
  world.write(`${world.db}.staging/left`, '');
  utimesSync(`${world.db}.checked`, 0, 0);
  expect((await doctor(world)).codes).toEqual(['stale', 'rules-changed', 'stray-wal', 'staging-left']);
});

test('it tells an older, a newer, a damaged and a foreign archive apart', async () => {
  const world = await loaded();
  await tamper(world, "UPDATE _etl.meta SET value = '0' WHERE key = 'index_version'");
  expect(await doctor(world)).toMatchObject({ archive: { state: 'older', entries: 2 }, codes: ['older-archive'] });
  await tamper(world, "UPDATE _etl.meta SET value = '99' WHERE key = 'format_version'");
  expect(await doctor(world)).toMatchObject({ archive: { state: 'unusable' }, codes: ['newer-format'] });
  const cut = readFileSync(world.db).subarray(0, 20_000);
  for (const [content, code] of [
    [cut, 'cannot-open'],
    ['notes', 'not-an-archive'],
  ] as const) {
    world.remove(world.db);
    world.write(world.db, content);
    chmodSync(world.db, 0o400);
    expect(await doctor(world)).toMatchObject({ roots: [{ units: 1 }], codes: [code] });
  }
});

test('it names modes that are too open, but leaves alone a folder with other uses', async () => {
  const world = await loaded();
  chmodSync(world.db, 0o644);
  chmodSync(world.path('data'), 0o755);
  expect((await doctor(world)).remedies).toBe(`Run: chmod 400 ${world.db}\nRun: chmod 700 ${world.path('data')}`);
  world.write('data/notes.txt', '');
  chmodSync(world.db, 0o600);
  expect((await doctor(world)).faults).toMatchObject([{ problem: expect.stringContaining('is writable') }]);
});

test('it finds archived sessions of an excluded project, and the chat whose twin was kept out', async () => {
  const world = newWorld();
  say(world, 'a', 'one');
  delegate(world, 'chat', 'b', 'two');
  index(world, { a: ['/p/the client'], b: ['/p/the client'] });
  await world.run();
  say(world, 'b', 'two');
  world.configure({ exclude: ['the client'] });
  await world.run();
  expect(await doctor(world)).toMatchObject({
    archive: { sessions_excluded: 1 },
    remedies: expect.stringMatching(/forget --project 'the client'\n.*forget jetbrains:chat$/),
  });
});

test('the command exits 0 whatever it finds, and notices wiring that points at nothing', async () => {
  const world = await loaded();
  const args = ['doctor', '--source', 'junie'];
  expect(await world.call(args)).toEqual({
    status: 0,
    stdout: expect.stringMatching(/1 session, 2 entries[\s\S]*Nothing to mend.\n$/),
    stderr: '',
  });
  await world.call(['install', 'jetbrains']);
  const wiring = 'home/.ai/mcp/mcp.json';
  world.write(wiring, world.read(wiring).replace(/"command": ".*"/, '"command": "/gone/node"'));
  const { status, stdout } = await world.call([...args, '--json']);
  expect([status, JSON.parse(stdout)]).toMatchObject([
    0,
    {
      ok: false,
      wiring: [{ target: 'jetbrains', archive: world.db }],
      faults: [{ code: 'wiring-node-missing', remedy: expect.stringContaining('install jetbrains') }],
    },
  ]);
});

test('a remedy for several faults is said once', async () => {
  const faults = ['One.', 'Two.'].map((problem) => ({ code: 'stale', problem, remedy: 'Run it.' }));
  const lines = checkupLines({ ...(await doctor(await loaded())), wiring: [], faults, ok: false });
  expect(lines.slice(-3)).toEqual(['  One.', '  Two.', '    → Run it.']);
});
