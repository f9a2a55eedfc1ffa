// The ways by which the text of a private session can reach another.
import { describe, expect, test } from 'vitest';
import * as c from '../../../fixtures/claude-log.js';
import * as cline from '../../../fixtures/cline-store.js';
import * as x from '../../../fixtures/codex-log.js';
import * as o from '../../../fixtures/opencode-store.js';
import * as s from '../../../fixtures/stores.js';
import { Archive } from '../../../library/archive/archive.js';
import { forgetIn, importInto, onDisk, say, tamper, texts } from '../../support/archive-probes.js';
import type { Files } from '../../support/scratch-store.js';
import { newWorld, type World } from '../../support/world.js';

function put(world: World, source: string, files: Files): void {
  world.env[`DEJA_${source.toUpperCase()}_ROOT`] = world.path(source);
  for (const [name, content] of Object.entries(files)) world.write(`${source}/${name}`, content);
}
async function run(world: World): Promise<void> {
  expect((await world.call(['run', '--full'])).status).toBe(0);
}
const stored = async (world: World): Promise<string> =>
  JSON.stringify([await world.rows('FROM _etl.steps'), await world.rows('FROM _etl.sessions')]);
const claude = (id: string, lines: readonly c.Line[], cwd = '/src/shop'): Files => ({
  [`${c.PROJECT}/${id}.jsonl`]: c.log(id, lines, { cwd }),
});
const copied = (lines: readonly c.Line[]): c.Line[] => lines.map((one) => ({ ...one, forkedFrom: { sessionId: 'p' } }));
const titled = (customTitle: string): c.Line => ({ type: 'custom-title', customTitle });
const secret = [c.user('a', 'buy the walrus'), c.answer('b', 'The walrus is bought.')];

/** What the calls behind the MCP tool and the hooks give, with `/src/diary` under `noRecall`. */
async function toldToAgents(world: World, id?: string): Promise<string> {
  const whole = await Archive.open({ db: world.db });
  try {
    const archive = whole.restrictedTo(await whole.hiding(['/src/diary']));
    const about = id ? [await archive.show(id), await archive.brief(id), (await archive.search('heron')).hits] : [];
    expect((await archive.search('walrus')).hits).toEqual([]);
    return JSON.stringify([await archive.list(), await archive.outlines({}), about]);
  } finally {
    await whole.close();
  }
}

describe.each(['forget', 'exclude'])('%s', (way) => {
  /** Loads what is there, without the session of `/src/diary`. */
  async function keepOut(world: World, id: string): Promise<void> {
    if (way === 'exclude') world.configure({ exclude: ['/src/diary'] });
    await run(world);
    if (way === 'forget') await forgetIn(world, id);
  }

  test("holds for a fork of Cline's import, also once the import's log is gone", async () => {
    const world = newWorld();
    const [imported, fork] = [`${cline.T0 + 500}_import`, `${cline.T0 + 1500}_fork`];
    const messages = [cline.asked('buy the walrus'), cline.asked('then a heron'), cline.asked('and an ibis')];
    const importedFrom = { tool: 'claude-code', sourceSessionId: 'p', importedAt: cline.T0 + 500 };
    put(world, 'claude', claude('p', secret, '/src/diary'));
    put(world, 'cline', cline.session(messages.slice(0, 2), { importedFrom, title: 'The walrus' }, imported));
    await keepOut(world, 'claude:p');
    world.remove(`cline/sessions/${imported}`);
    // A restored checkpoint names no parent.
    put(world, 'cline', cline.session(messages, { title: 'The walrus again' }, fork));
    await run(world);
    expect(await texts(world)).toEqual(['then a heron', 'and an ibis']);
    expect([await stored(world), onDisk(world, 'walrus')]).toEqual([expect.not.stringContaining('walrus'), false]);
  });

  test("holds for a fork of a fork of Codex's import, and for a title that comes later", async () => {
    const world = newWorld();
    const thread = (id: string, parent: string | undefined, own: x.Line[]): Files => ({
      [x.fileOf(id)]: x.rollout([
        x.meta(id, { forked_from_id: parent }),
        x.event('task_started', { turn_id: 'external-import-turn-1' }),
        ...x.asked('buy the walrus'),
        ...own,
      ]),
    });
    const records = [{ imported_thread_id: x.ROOT, source_path: '/claude/projects/diary/p.jsonl' }];
    put(world, 'claude', claude('p', secret, '/src/diary'));
    put(world, 'codex', {
      ...thread(x.ROOT, undefined, []),
      ...thread(x.uuid(200), x.ROOT, []),
      'external_agent_session_imports.json': JSON.stringify({ records }),
    });
    await keepOut(world, 'claude:p');
    put(world, 'codex', {
      ...thread(x.uuid(300), x.uuid(200), [...x.turn(x.uuid(301)), ...x.asked('then a heron')]),
      'session_index.jsonl': s.jsonl([200, 300].map((n) => ({ id: x.uuid(n), thread_name: 'The walrus' }))),
    });
    await run(world);
    expect(await texts(world)).toEqual(['then a heron']);
    expect([await stored(world), onDisk(world, 'walrus')]).toEqual([expect.not.stringContaining('walrus'), false]);
  });

  test('holds for what only a fork has of the work', async () => {
    const world = newWorld();
    put(world, 'claude', claude('p', secret.slice(0, 1), '/src/diary'));
    await keepOut(world, 'claude:p');
    put(world, 'claude', claude('f', [...copied(secret), c.user('c', 'then a heron'), titled('The walrus')]));
    await run(world);
    expect([await texts(world), onDisk(world, 'walrus')]).toEqual([['then a heron'], false]);
  });

  test.each(['child', 'grandchild'])("holds for opencode's %s once its parent's row is gone", async (left) => {
    const world = newWorld();
    const agent = (id: string, parent: string, at: number, ...later: o.Message[]): o.Session => ({
      id,
      parent,
      at,
      title: 'Find the walrus',
      messages: [o.ask('find the walrus'), o.say('A walrus is found.'), ...later],
    });
    const family = [
      { id: 'root', directory: '/src/diary', messages: [o.ask('buy the walrus')] },
      agent('child', 'root', 10),
      agent('grandchild', 'child', 20),
    ];
    put(world, 'opencode', { 'opencode.db': o.database({ v1: family }) });
    await keepOut(world, 'opencode:root');
    const more = o.say('Another walrus.');
    const orphan = left === 'child' ? agent(left, 'root', 10, more) : agent(left, 'child', 20, more);
    put(world, 'opencode', { 'opencode.db': o.database({ v1: [orphan] }) });
    await run(world);
    expect([await stored(world), onDisk(world, 'walrus')]).toEqual([expect.not.stringContaining('walrus'), false]);
  });

  test("holds for other agents' sub-agents once their parents' logs are gone", async () => {
    const world = newWorld();
    const folder = `sessions/${cline.ID}`;
    const parents = {
      claude: claude('p', secret, '/src/diary'),
      codex: { [x.fileOf(x.ROOT)]: x.rollout([x.meta(x.ROOT, { cwd: '/src/diary' }), ...x.asked('buy the walrus')]) },
      cline: { ...cline.session([cline.asked('buy it')]), [`${folder}/${cline.ID}.json`]: '{"cwd":"/src/diary"}' },
    };
    for (const [source, files] of Object.entries(parents)) put(world, source, files);
    await keepOut(world, 'claude:p');
    if (way === 'forget') await forgetIn(world, `codex:${x.ROOT}`, `cline:${cline.ID}`);
    for (const source of Object.keys(parents)) world.remove(source);
    const spawned = [x.meta(x.uuid(200), x.spawnedBy(x.ROOT, 'Ada')), ...x.turn(x.uuid(201)), ...x.answered('walrus')];
    put(world, 'claude', { [`${c.PROJECT}/p/subagents/agent-1.jsonl`]: c.log('p', [c.answer('z', 'walrus')]) });
    put(world, 'codex', { [x.fileOf(x.uuid(200))]: x.rollout(spawned) });
    put(world, 'cline', { [`${folder}/agent_1.messages.json`]: cline.messagesFile([cline.answered('walrus')]) });
    say(world, 'other', 'a heron');
    await run(world);
    expect(await texts(world)).toEqual(['a heron']);
  });
});

test("an exclusion erases no title while the fork's parent is archived", async () => {
  const world = newWorld();
  put(world, 'claude', claude('p', secret, '/src/diary'));
  put(world, 'claude', claude('f', [...copied(secret), c.user('c', 'then a heron'), titled('The walrus')]));
  await run(world);
  world.configure({ exclude: ['/src/diary'] });
  await run(world);
  expect(await world.rows("SELECT title FROM sessions WHERE native_id = 'f'")).toEqual([['The walrus']]);
});

describe('noRecall', () => {
  test("hides a fork's title from agents, and from nobody else", async () => {
    const world = newWorld();
    put(world, 'claude', claude('p', secret, '/src/diary'));
    put(world, 'claude', claude('f', [...copied(secret), c.user('c', 'then a heron'), titled('The walrus')]));
    await run(world);
    const told = await toldToAgents(world, 'claude:f');
    expect(told).toContain('"title":"then a heron"');
    expect(told).not.toContain('walrus');
    expect(await world.rows("SELECT title FROM sessions WHERE native_id = 'f'")).toEqual([['The walrus']]);
  });

  test('hides a sub-agent that stands alone, and a fork whose copy stands in', async () => {
    const world = newWorld();
    const child = { id: 'child', parent: 'root', at: 10, messages: [o.ask('find the walrus'), o.say('Found.')] };
    const root = { id: 'root', directory: '/src/diary', messages: [o.ask('buy it')] };
    put(world, 'claude', claude('p', secret.slice(0, 1), '/src/diary'));
    put(world, 'claude', claude('f', [...copied(secret), c.user('c', 'then a heron')]));
    for (const v1 of [[root, child], [child]]) {
      put(world, 'opencode', { 'opencode.db': o.database({ v1 }) });
      await run(world);
    }
    expect(await toldToAgents(world)).not.toContain('session_id');
  });
});

test('what our commands printed leaves an archive whose logs are gone, and one that imports it', async () => {
  const [world, other] = [newWorld(), newWorld()];
  world.junie('one', [s.live(s.terminal('a', 'deja-etl show a', { status: 'FAILED', exitCode: 1, output: 'x' }))]);
  await world.run();
  world.remove('junie/one');
  await tamper(
    world,
    `UPDATE _etl.steps SET output = 'error: walrus', error = 'error: walrus';
     DELETE FROM _etl.meta WHERE key = 'recalled_version'`,
  );
  await importInto(other, world.db);
  say(world, 'two', 'a heron');
  await world.run();
  for (const one of [world, other])
    expect(await one.rows('SELECT command, output, error FROM commands')).toEqual([['deja-etl show a', null, null]]);
});

test("a command takes its result from a fork's copy, until its own log has one", async () => {
  const world = newWorld();
  const commands = async (): Promise<unknown> => {
    await run(world);
    return world.rows('SELECT session_id, status, output FROM commands');
  };
  put(world, 'claude', claude('p', c.bash('a', 'make').slice(0, 1)));
  put(world, 'claude', claude('f', [...copied(c.bash('a', 'make', 'built')), c.user('c', 'then a heron')]));
  for (const _ of [1, 2]) expect(await commands()).toEqual([['claude:p', 'completed', 'built']]);
  put(world, 'claude', claude('p', c.bash('a', 'make', 'built here')));
  expect(await commands()).toEqual([['claude:p', 'completed', 'built here']]);
});

test("a copy of a call with a counted id stays one, when only the fork's log is left to read again", async () => {
  const world = newWorld();
  const search = c.assistant('s', { type: 'tool_use', id: 'functions.WebSearch:0', name: 'WebSearch', input: {} });
  put(world, 'claude', { ...claude('p', [search]), ...claude('f', [...copied([search]), c.user('c', 'a heron')]) });
  await run(world);
  await tamper(world, "UPDATE _etl.steps SET origin = 7, alias = NULL, revision_reader = 1 WHERE kind = 'tool'");
  world.remove(`claude/${c.PROJECT}/p.jsonl`);
  await run(world);
  expect(await world.rows("SELECT session_id FROM entries WHERE kind = 'tool'")).toEqual([['claude:p']]);
});
