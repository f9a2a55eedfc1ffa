import { mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import * as claude from '../../../fixtures/claude-log.js';
import * as cline from '../../../fixtures/cline-store.js';
import * as codex from '../../../fixtures/codex-log.js';
import * as copilot from '../../../fixtures/copilot-log.js';
import * as opencode from '../../../fixtures/opencode-store.js';
import * as s from '../../../fixtures/stores.js';
import { Archive } from '../../../library/archive/archive.js';
import { hiddenProjects } from '../../../library/settings/privacy.js';
import { loadSettings } from '../../../library/settings/settings.js';
import { createRedactor } from '../../../pipeline/secrets/redactor.js';
import { delegate, importInto, index, say, storedIds, texts } from '../../support/archive-probes.js';
import { newWorld } from '../../support/world.js';

const CLIENT = '/src/client';
const SOURCES = ['claude', 'codex', 'copilot', 'opencode', 'cline'];

function worldWith(files) {
  const world = newWorld();
  for (const source of SOURCES) mkdirSync(world.path(source));
  for (const [name, content] of Object.entries(files)) world.write(name, content);
  return world;
}

const load = (world) => world.run(Object.fromEntries(SOURCES.map((name) => [`${name}Roots`, [world.path(name)]])));
const under = (root, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${root}/${name}`, text]));

async function recallable(world) {
  const settings = await loadSettings({ db: world.db, config: world.config });
  const whole = await Archive.open(settings);
  const archive = whole.restrictedTo({ withoutProjects: hiddenProjects(settings, createRedactor([])) });
  const { hits } = await archive.search('work', { limit: 100 }).finally(() => whole.close());
  return [...new Set(hits.map((hit) => hit.session_id))].sort();
}

/** Sessions that start in the shop, and each reach `dir` in another way. */
function visitors(dir) {
  const claudeLog = (id, lines) => ({
    [`claude/${claude.PROJECT}/${id}.jsonl`]: claude.log(id, [claude.user(`${id}-0`, 'work'), ...lines]),
  });
  const thread = (n, lines) => ({
    [`codex/${codex.fileOf(codex.uuid(n))}`]: codex.rollout([
      codex.meta(codex.uuid(n)),
      ...codex.turn(codex.uuid(n + 50)),
      ...codex.asked('work'),
      ...lines,
    ]),
  });
  const events = (id, event) => ({
    [`copilot/session-state/${id}/events.jsonl`]: copilot.log(
      [copilot.start(), copilot.ask('work'), event].map((one, n) => ({ ...one, id: `${id}-${n}` })),
    ),
  });
  const stored = (id, at, ...more) => ({ id, at, messages: [opencode.ask('work'), ...more] });
  const moved = { role: 'location-switched', previous: { location: { directory: dir } } };
  const told = (folder) => ({ role: 'user', content: `# Current Working Directory (${folder}) Files` });
  return {
    ...claudeLog('moved', [claude.answer('moved-1', 'done', {}, { cwd: `${dir}/docs` })]),
    ...claudeLog('relayed', claude.relayed('a1', 'c1', [claude.answer('relayed-1', 'done', {}, { cwd: dir })])),
    ...thread(1, [codex.line('turn_context', { turn_id: codex.uuid(70), cwd: dir }), ...codex.asked('more')]),
    ...thread(2, [codex.call('c1', 'exec_command', { cmd: 'ls', workdir: `../../${dir}` })]),
    ...thread(3, [codex.commandItem('c2', 'ls', { cwd: `file://${dir}` })]),
    ...thread(4, []),
    [`codex/${codex.fileOf(codex.uuid(5))}`]: codex.rollout([
      codex.meta(codex.uuid(5), { cwd: dir, ...codex.spawnedBy(codex.uuid(4), 'Ada') }),
      ...codex.answered('done'),
    ]),
    ...events('changed', copilot.event('session.context_changed', { cwd: dir })),
    ...events('resumed', copilot.event('session.resume', { context: { cwd: dir } })),
    ...events('followed', copilot.say('done')),
    'copilot/session-state/followed/workspace.yaml': `cwd: ${dir}\n`,
    'opencode/opencode.db': opencode.database({
      v1: [
        stored('ses_message', 100, opencode.say('done', { path: { cwd: dir } })),
        stored('ses_command', 200, opencode.reply([opencode.tool('bash', { command: 'ls', workdir: dir })])),
        stored('ses_parent', 300),
        { ...stored('ses_child', 400), parent: 'ses_parent', directory: dir },
      ],
      v2: [stored('ses_moved', 500, moved)],
    }),
    ...under('cline', cline.task([cline.say('task', 'work')])),
    [`cline/tasks/${cline.TASK}/api_conversation_history.json`]: JSON.stringify([told('/src/shop'), told(dir)]),
    'junie/moved/events.jsonl': s.junieLog([
      s.live({ kind: 'CurrentDirectoryUpdatedEvent', currentDirectory: '/src/shop' }),
      s.prompt('p', 'work'),
      s.live({ kind: 'CurrentDirectoryUpdatedEvent', currentDirectory: dir }),
    ]),
  };
}
const VISITORS = 15;

describe('a session that worked in a listed folder', () => {
  test('stays out under every source, is named once, and comes in when the entry goes', async () => {
    const world = worldWith(visitors(CLIENT));
    say(world, 'mine', 'work');
    world.configure({ exclude: [CLIENT] });
    const { left_out, unmatched_entries } = await load(world);
    expect([await storedIds(world), left_out.length, unmatched_entries]).toEqual([['junie:mine'], VISITORS, []]);
    world.configure({ exclude: [CLIENT, 'diary'] });
    expect((await load(world)).left_out).toEqual([]);
    world.configure({ exclude: ['diary'] });
    await load(world);
    expect(await storedIds(world)).toEqual([...left_out, 'junie:mine'].sort());
  });

  test('is hidden from agents with its chat, refused by an import, and not forgotten with the project', async () => {
    const world = worldWith(visitors(CLIENT));
    for (const id of ['mine', 'theirs']) say(world, id, 'work');
    index(world, { mine: ['/src/shop'], theirs: [CLIENT] });
    delegate(world, 'chat', 'moved', 'other work');
    await load(world);
    expect(await recallable(world)).toHaveLength(VISITORS + 3);
    world.configure({ noRecall: ['client'] });
    expect(await recallable(world)).toEqual(['junie:mine']);

    const other = newWorld();
    other.configure({ exclude: ['client'] });
    await importInto(other, world.db);
    expect(await storedIds(other)).toEqual(['junie:mine']);

    const { stdout } = await world.call(['forget', '--project', 'client', '--yes', '--json']);
    expect(JSON.parse(stdout).forgotten).toEqual(['junie:theirs']);
  });

  test('stops growing once it gets there, and run and doctor say so', async () => {
    const world = newWorld();
    const there = s.live({ kind: 'CurrentDirectoryUpdatedEvent', currentDirectory: CLIENT });
    world.configure({ exclude: ['client'] });
    index(world, { early: ['/src/shop'], late: ['/src/shop'] });
    say(world, 'early', 'shop');
    await world.run();
    for (const id of ['early', 'late']) world.junie(id, [s.prompt('r0', 'shop'), there, s.prompt('r1', 'client')]);
    const { stderr } = await world.call(['run', '--quiet']);
    expect(stderr).toMatch(/Left out 1 session .*: junie:late\n.*already holds 1 session .* forget junie:early/);
    expect(await texts(world)).toEqual(['shop']);
    expect((await world.call(['doctor', '--json'])).stdout).toContain('forget junie:early');
  });
});

describe('a folder that is named through a link', () => {
  function linked(logged) {
    const world = newWorld();
    mkdirSync(world.path('disk/client'), { recursive: true });
    symlinkSync(world.path('disk/client'), world.path('short'), 'junction');
    symlinkSync(world.path('loop'), world.path('loop'), 'junction');
    for (const id of ['mine', 'theirs']) say(world, id, 'work');
    index(world, { mine: [world.path('loop/shop')], theirs: [world.path(logged)] });
    return world;
  }

  test.each([
    ['short', 'disk/client/gone'],
    ['disk/client', 'short/gone'],
  ])('is listed as %s and logged as %s', async (entry, logged) => {
    const world = linked(logged);
    world.configure({ exclude: [world.path(entry)] });
    await world.run();
    expect(await storedIds(world)).toEqual(['junie:mine']);

    world.configure({ noRecall: [world.path(entry)] });
    expect(await world.run()).toMatchObject({ sessions_added: 1, unmatched_entries: [] });
    expect(await recallable(world)).toEqual(['junie:mine']);

    await world.call(['forget', '--project', world.path(entry), '--yes']);
    expect(await storedIds(world)).toEqual(['junie:mine']);
  });

  test('stays hidden by its name after the link is removed', async () => {
    const world = linked('short');
    await world.run();
    world.remove('short');
    world.configure({ noRecall: ['client'] });
    expect(await recallable(world)).toEqual(['junie:mine']);
  });
});

describe('a session whose project cannot be read', () => {
  const unnamed = copilot.log([copilot.start(0, {}), copilot.ask('work')]);
  const damaged = {
    'copilot/session-state/cut/events.jsonl': unnamed,
    'copilot/session-state/cut/workspace.yaml': `cwd: ${CLIENT}\nname: "cut sho`,
    'copilot/session-state/short/events.jsonl': unnamed,
    'copilot/session-state/short/workspace.yaml': 'id: short\n',
    'junie/blank/events.jsonl': s.junieLog([s.prompt('p', 'work')]),
    'junie/blank/summary.json': '',
    'junie/state/events.jsonl': s.junieLog([s.prompt('p', 'work')]),
    'junie/state/state.json': '{"blob":"{\\"currentDirec',
    'junie/line/events.jsonl': `${s.junieLog([s.prompt('p', 'work')])}{"kind":"SessionA2uxEv`,
    [`codex/${codex.fileOf(codex.ROOT)}`]: `{"type":"session_me\n${codex.rollout(codex.asked('work'))}`,
    ...under('cline', cline.session([cline.asked('work')])),
    [`cline/sessions/${cline.ID}/${cline.ID}.json`]: '',
    ...under('cline', cline.task([cline.say('task', 'work')])),
    [`cline/tasks/${cline.TASK}/api_conversation_history.json`]: '[{"role":"us\0\0',
    'jetbrains/IDEA2026.1/workspace/w.xml': '<project version="4"><component name="ChatSes',
    'jetbrains/IDEA2026.1/aia-task-history/chat.events': s.taskLog([s.taskPrompt(1, 'work')]),
    ...under(
      'opencode',
      opencode.tree({ id: 'ses_a', directory: '/data/opencode/worktree/p/otter', messages: [opencode.ask('work')] }),
    ),
    'opencode/storage/project/project.json': '{"worktree":"/src/cli',
  };

  test('waits under every source, unless nothing is excluded', async () => {
    const world = worldWith(damaged);
    say(world, 'loose', 'work');
    world.configure({ exclude: [CLIENT] });
    const { waiting } = await load(world);
    expect([await storedIds(world), waiting.length]).toEqual([['junie:loose'], 10]);
    world.configure({});
    await load(world);
    expect(await storedIds(world)).toEqual([...waiting, 'junie:loose'].sort());
  });
});

describe("a project's name", () => {
  async function archived(rows) {
    const world = newWorld();
    for (const id of Object.keys(rows)) say(world, id, 'work');
    index(world, Object.fromEntries(Object.entries(rows).map(([id, dir]) => [id, [dir]])));
    await world.run();
    return world;
  }
  const forget = (world, name) => world.call(['forget', '--project', name, '--yes']);

  test('covers its subfolders for a filter, for agents and for forget', async () => {
    const world = await archived({ top: '/src/diary', below: '/src/diary/notes', mine: '/src/diary-tools' });
    const { stdout } = await world.call(['list', '--project', 'diary', '--json']);
    expect([...new Set(stdout.match(/junie:\w+/g))].sort()).toEqual(['junie:below', 'junie:top']);
    world.configure({ noRecall: ['diary'] });
    expect(await recallable(world)).toEqual(['junie:mine']);
    await forget(world, 'diary');
    expect(await storedIds(world)).toEqual(['junie:mine']);
  });

  test('is forgotten only where it means one project', async () => {
    const world = await archived({
      a: '/home/ann/src/diary/2025',
      b: '/home/ann/src/diary/2026',
      c: '/home/ann/src/shop',
      d: '/home/ann/old/shop/api',
    });
    expect((await forget(world, 'shop')).stderr).toMatch(/2 folders .*\n {2}\/home\/ann\/old\/shop\n/);
    expect((await forget(world, 'src')).stderr).toContain('"src" holds 3 projects');
    expect((await forget(world, 'ann')).stderr).toContain('No session belongs');
    await forget(world, 'diary');
    expect(await storedIds(world)).toEqual(['junie:c', 'junie:d']);
  });
});
