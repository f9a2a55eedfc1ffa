import { appendFileSync, chmodSync, existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { makeStateFolder, stateFile } from '../../../library/background/folder.js';
import { rootNames } from '../../../library/settings/root-names.js';
import type { Transcript } from '../../../query/sessions/results.js';
import { tryLock } from '../../../sinks/duckdb/publish/lock.js';
import { SOURCE_NAMES } from '../../../sources/registry.js';
import { runningIn } from '../../support/processes.js';
import type { StoreFixture } from '../../support/store-fixture.js';
import { type RunningViewer, startViewer } from '../../support/viewer.js';
import { newWorld, type World } from '../../support/world.js';

const SECRET = `ghp_${'k3Xq9ZpL2mVw'.repeat(3)}`;
const SOON = { timeout: 20_000 };

async function serve(world: World, ...flags: string[]): Promise<RunningViewer> {
  const viewer = await startViewer(world, flags);
  onTestFinished(viewer.stop);
  return viewer;
}

/** Makes runs in the background wait, as they do while a large archive rests. Returns what lets them go on. */
async function holdRuns({ db }: World): Promise<() => Promise<void>> {
  makeStateFolder(db);
  let release = await tryLock(stateFile(db, 'running'));
  const letGo = async (): Promise<void> => {
    await release?.();
    release = null;
  };
  onTestFinished(letGo);
  return letGo;
}

async function texts(viewer: RunningViewer, id: string): Promise<(string | null)[] | undefined> {
  const { entries }: Partial<Transcript> = await viewer.json(`/api/sessions/${encodeURIComponent(id)}`);
  return entries?.map(({ text }) => text);
}

async function listed(viewer: RunningViewer, query = ''): Promise<string[]> {
  const { sessions } = await viewer.json(`/api/sessions?${query}`);
  return sessions.map(({ session_id }: { session_id: string }) => session_id);
}

const hits = async (viewer: RunningViewer, word: string) => (await viewer.json(`/api/search?q=${word}`)).total;
const say = (world: World, id: string, ...prompts: string[]) =>
  world.junie(
    id,
    prompts.map((text, n) => s.prompt(`p${n}`, text)),
  );

async function loaded(): Promise<World> {
  const world = newWorld();
  say(world, 'first', 'one');
  await world.run();
  return world;
}

test.each(SOURCE_NAMES)(
  'a session of %s follows its log, and is what the next run makes of it',
  async (source) => {
    const fixtures: StoreFixture[] = (await import(`../../sources/conformance/${source}.ts`)).STORES;
    for (const { render } of fixtures) {
      const world = newWorld();
      const write = async (...words: string[]): Promise<void> => {
        const files = Object.entries(await render(words, `with ${SECRET}`));
        for (const [name, content] of files) world.write(join('store', name), content);
      };
      await write('alpha');
      // The viewer is not told of this root.
      await world.run({ source, [rootNames(source).key]: [world.path('store')] });
      for (const name of ['DEJA_JUNIE_ROOT', 'DEJA_JETBRAINS_ROOT']) delete world.env[name];
      const letGo = await holdRuns(world);
      const viewer = await serve(world);
      // One of the stores has a chat for each word.
      const holder = async (word: string): Promise<string> => {
        for (const id of await listed(viewer)) if ((await texts(viewer, id))?.includes(`answer ${word}`)) return id;
        return '';
      };
      expect(await holder('alpha')).not.toBe('');

      await write('alpha', 'beta');
      await expect.poll(() => holder('beta'), SOON).not.toBe('');
      await write('alpha', 'beta', 'gamma');
      await expect.poll(() => holder('gamma'), SOON).not.toBe('');
      const id = await holder('gamma');
      const session = `/api/sessions/${encodeURIComponent(id)}`;
      const paths = ['/api/sessions', ...['', '/map', '/find?q=gamma', '/html', '/brief'].map((end) => session + end)];
      const answers = () => Promise.all(paths.map(async (path) => (await viewer.ask(path)).text));
      const live = await answers();
      expect([(await viewer.json('/api/state')).live[id].active, await hits(viewer, 'gamma')]).toEqual([true, 0]);
      expect(live.join()).not.toContain(SECRET);

      await world.run({ source, [rootNames(source).key]: [world.path('store')] });
      await expect
        .poll(async () => (await viewer.json('/api/state')).live[id], SOON)
        .toEqual({ revision: '', active: true });
      expect(await answers()).toEqual(live);
      await viewer.stop();
      await letGo();
    }
  },
  120_000,
);

test('a new session appears, a running step gets its result, and half a line waits for its end', async () => {
  const world = await loaded();
  const letGo = await holdRuns(world);
  const viewer = await serve(world);
  expect(await texts(viewer, 'first')).toEqual(['one']);
  const step = { kind: 'TerminalBlockUpdatedEvent', stepId: 'c', command: 'npm test' };
  const log = s.junieLog(
    [
      s.prompt('p', 'quokka'),
      s.live({ ...step, status: 'IN_PROGRESS' }),
      s.live({ ...step, status: 'COMPLETED', output: '3 passed', exitCode: 0 }),
    ],
    Date.now(),
  );
  const command = async () => (await viewer.json('/api/sessions/second')).entries?.[1];
  world.write('junie/second/events.jsonl', log.slice(0, -20));
  await expect.poll(command, SOON).toMatchObject({ text: 'npm test', status: 'running' });
  const { entry_id } = await command();
  expect(await listed(viewer)).toEqual(['junie:second', 'junie:first']);
  expect(await viewer.json('/api/sessions?limit=1')).toMatchObject({ sessions: [{ entries: 2 }], more: true });
  expect(await listed(viewer, 'source=claude')).toEqual([]);
  expect([await texts(viewer, 'latest'), await texts(viewer, entry_id)]).toEqual([
    ['quokka', 'npm test'],
    ['npm test'],
  ]);

  appendFileSync(world.path('junie/second/events.jsonl'), log.slice(-20));
  await expect.poll(command, SOON).toMatchObject({ entry_id, output: '3 passed', exit_code: 0 });
  expect(await hits(viewer, 'quokka')).toBe(0);
  await letGo();
  await expect.poll(() => hits(viewer, 'quokka'), SOON).toBe(1);
  expect((await viewer.json('/api/state')).update).toEqual({ phase: 'idle' });
});

test('what is forgotten or excluded does not show, from the moment that it is', async () => {
  const world = await loaded();
  await holdRuns(world);
  const viewer = await serve(world);
  const inProject = (id: string, folder: string, ...prompts: string[]): void => {
    appendFileSync(world.path('junie/index.jsonl'), `${JSON.stringify({ sessionId: id, projectDir: folder })}\n`);
    say(world, id, ...prompts);
  };
  say(world, 'first', 'one', 'two');
  inProject('client', '/work/client', 'of the client');
  inProject('open', '/work/open', 'ticket ACME-1234');
  await expect.poll(() => texts(viewer, 'open'), SOON).toEqual(['ticket ACME-1234']);
  expect([await texts(viewer, 'first'), await texts(viewer, 'client')]).toEqual([['one', 'two'], ['of the client']]);

  world.configure({ exclude: ['client'], redact: ['ACME-\\d+'] });
  expect(await texts(viewer, 'junie:client')).toBeUndefined();
  expect(String(await texts(viewer, 'junie:open'))).not.toContain('ACME');
  await expect.poll(() => texts(viewer, 'open'), SOON).toEqual([expect.stringMatching(/^ticket \[/)]);

  expect((await world.call(['forget', 'first', '--yes'])).status).toBe(0);
  expect(await texts(viewer, 'junie:first')).toBeUndefined();
  say(world, 'first', 'one', 'two', 'three');
  say(world, 'client', 'of the client', 'more');
  say(world, 'open', 'ticket ACME-1234', 'later');
  await expect.poll(() => texts(viewer, 'open'), SOON).toContain('later');
  expect([await listed(viewer), Object.keys((await viewer.json('/api/state')).live)]).toEqual([
    ['junie:open'],
    ['junie:open'],
  ]);

  // Without the file, its rules would be lost.
  world.remove(world.config);
  expect(await listed(viewer)).toEqual([]);
  await expect.poll(async () => (await viewer.json('/api/state')).not_current, SOON).toContain('no config file');
  expect(await listed(viewer)).toEqual([]);
});

test('a live fork shows neither the work that it copied from an archived session, nor that of a forgotten one', async () => {
  const world = newWorld();
  const [fixture]: StoreFixture[] = (await import('../../sources/conformance/claude.js')).STORES;
  const log = async (...words: string[]) => String((await fixture?.render(words, ''))?.[fixture.file]);
  const name = basename(fixture?.file ?? '', '.jsonl');
  const write = async (id: string, ...words: string[]) =>
    world.write(`home/.claude/projects/-work/${id}.jsonl`, (await log(...words)).replaceAll(`"${name}"`, `"${id}"`));
  await write('a-parent', 'alpha');
  await world.call(['run']);
  await holdRuns(world);
  const viewer = await serve(world);
  const prompts = async () => (await texts(viewer, 'claude:b-fork'))?.filter((text) => text?.startsWith('ask'));
  await write('b-fork', 'alpha', 'beta');
  await expect.poll(prompts, SOON).toEqual(['ask beta']);

  expect((await world.call(['forget', 'claude:a-parent', '--yes'])).status).toBe(0);
  await write('b-fork', 'alpha', 'beta', 'gamma');
  await expect.poll(prompts, SOON).toEqual(['ask beta', 'ask gamma']);
});

test('a hook’s run is not left to the viewer’s, which may never happen', async () => {
  const world = await loaded();
  await holdRuns(world);
  await serve(world);
  say(world, 'first', 'one', 'two');
  await expect.poll(() => existsSync(`${stateFile(world.db, 'viewer')}.lock`), SOON).toBe(true);
  const waiting = await tryLock(stateFile(world.db, 'waiting'));
  expect(waiting).not.toBeNull();
  await waiting?.();
});

test('a forgotten source, and one that was never loaded, wait for a person to ask', async () => {
  const world = newWorld();
  const store = async (source: string, root: string, ...words: string[]): Promise<void> => {
    const [fixture]: StoreFixture[] = (await import(`../../sources/conformance/${source}.ts`)).STORES;
    for (const [name, content] of Object.entries((await fixture?.render(words, '')) ?? {}))
      world.write(join(root, name), content);
  };
  say(world, 'first', 'one');
  await store('claude', 'home/.claude', 'alpha');
  await world.call(['run']);
  expect((await world.call(['forget', '--source', 'claude', '--yes'])).status).toBe(0);
  const viewer = await serve(world);
  await store('claude', 'home/.claude', 'alpha', 'beta');
  await store('codex', 'home/.codex', 'alpha');
  say(world, 'first', 'one', 'quokka');
  await expect.poll(() => hits(viewer, 'quokka'), SOON).toBe(1);
  expect(await listed(viewer)).toEqual(['junie:first']);

  await viewer.ask('/api/update', { body: {} });
  await expect.poll(() => listed(viewer, 'source=codex'), SOON).toHaveLength(1);
  expect(await listed(viewer, 'source=claude')).toEqual([]);
});

test('--no-update follows no log and starts no run', async () => {
  const world = await loaded();
  const other = newWorld();
  other.copyArchive(world.db);
  const [still, following] = [await serve(world, '--no-update'), await serve(world, '--db', other.db)];
  say(world, 'first', 'one', 'quokka');
  await expect.poll(() => hits(following, 'quokka'), SOON).toBe(1);
  expect([await texts(still, 'first'), (await still.json('/api/state')).live]).toEqual([['one'], {}]);
  expect(existsSync(`${world.db}.background`)).toBe(false);
});

test.skipIf(process.platform === 'win32' || process.getuid?.() === 0)(
  'an archive in a folder that can only be read has live sessions, and says why it has no runs',
  async () => {
    const world = await loaded();
    chmodSync(dirname(world.db), 0o500);
    onTestFinished(() => chmodSync(dirname(world.db), 0o700));
    const viewer = await serve(world);
    say(world, 'first', 'one', 'two');
    await expect.poll(() => texts(viewer, 'first'), SOON).toEqual(['one', 'two']);
    expect((await viewer.json('/api/state')).not_current).toContain('cannot be written');
  },
);

test.runIf(process.platform === 'linux')('no process and no file outlives a viewer that is killed', async () => {
  const world = await loaded();
  world.write('tmp/.keep', '');
  world.env.TMPDIR = world.path('tmp');
  await holdRuns(world);
  const viewer = await serve(world);
  const before = statSync(world.db).mtimeMs;
  say(world, 'first', 'one', 'two');
  await expect.poll(() => texts(viewer, 'first'), SOON).toEqual(['one', 'two']);
  const group = Number(viewer.pid);
  await expect.poll(() => runningIn(group), SOON).toHaveLength(3);
  process.kill(group, 'SIGKILL');
  await expect.poll(() => [runningIn(group), readdirSync(world.path('tmp'))], SOON).toEqual([[], ['.keep']]);
  expect(statSync(world.db).mtimeMs).toBe(before);
});

test('files of an IDE that hold no chat are no history', async () => {
  const world = newWorld();
  world.write('jetbrains/Ide/workspace/w.xml', s.workspace([]));
  const viewer = await serve(world);
  await viewer.ask('/api/update', { body: {} });
  await expect.poll(async () => (await viewer.json('/api/status')).lack?.code, SOON).toBe('no-history');
});
