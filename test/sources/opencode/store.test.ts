import { describe, expect, onTestFinished, test, vi } from 'vitest';
import * as o from '../../../fixtures/opencode-store.js';
import { planRun } from '../../../pipeline/plan.js';
import { decode } from '../../../pipeline/stages/decode.js';
import { fold } from '../../../pipeline/stages/fold.js';
import { readAhead } from '../../../pipeline/stages/read-ahead.js';
import { LiveDatabase } from '../../../sources/io/sqlite.js';
import { kilo } from '../../../sources/kilo/source.js';
import { opencode } from '../../../sources/opencode/source.js';
import { MemoryArchive } from '../../support/memory-archive.js';
import { loadStates, ScratchStore } from '../../support/scratch-store.js';

const db = (content: Parameters<typeof o.database>[0]) => ({ 'opencode.db': o.database(content) });
const asking = (id: string, ...prompts: string[]): o.Session => ({ id, messages: prompts.map((said) => o.ask(said)) });

describe('generations', () => {
  test('a session is taken from the newest place that has it', async () => {
    const archive = await loadStates(opencode, {
      ...o.tree(asking('a', 'tree'), asking('b', 'tree', 'undone'), asking('c', 'tree')),
      ...db({ v1: [asking('b', '1.x'), asking('c', '1.x', 'undone'), asking('d', 'main')], v2: [asking('c', '2.x')] }),
      'opencode-beta.db': o.database({
        v1: [
          { ...asking('d', 'beta'), updated: 9 },
          { ...asking('b', 'beta'), updated: -9 },
        ],
      }),
      'other.db': 'not ours',
    });
    expect([archive.texts, archive.damage]).toEqual([['tree', '1.x', '2.x', 'beta'], []]);
  });

  test('upgrades double nothing and lose nothing, whenever they are read', async () => {
    const first = [
      o.ask('go'),
      o.reply([o.tool('bash', { command: 'ls' }), o.text('done')], { tokens: o.tokens(1, 1) }),
    ];
    const request = { id: 'request', role: 'user', parts: [{ type: 'compaction' }] };
    const summary = o.say('so far', { summary: true, parentID: 'request', tokens: o.tokens(2, 1) });
    const old = { id: 'a', messages: [...first, request, summary] };
    const compaction = { id: 'request', role: 'compaction', status: 'completed', summary: 'so far' };
    const upgraded = db({
      v1: [old],
      v2: [{ id: 'a', messages: [...first, compaction, o.ask('more', { id: 'new', at: 9 })] }],
    });
    const expected = ['prompt', 'command', 'answer', 'usage', 'compaction', 'usage', 'prompt'].map((kind) => [
      kind,
      false,
    ]);
    // In the last state the session is deleted in 2.x, which leaves it in the older tables.
    for (const states of [[upgraded], [o.tree(old), db({ v1: [old] }), upgraded, db({ v1: [old], v2: [] })]]) {
      expect((await loadStates(opencode, ...states)).select('kind', 'removed')).toEqual(expected);
    }
  });

  test('rows of session_part take the place of the content', async () => {
    const sql = `INSERT INTO session_part VALUES ('m', 'a', 1, 0, '{"type":"text","text":"two"}'), ('m', 'a', 0, 0, '{"type":"text","text":"one"}')`;
    const files = db({ v2: [{ id: 'a', messages: [o.say('stale', { id: 'm' })] }], sql });
    expect((await loadStates(opencode, files)).texts).toEqual(['one', 'two']);
  });

  test('messages are in the order of their times, though their ids have wrapped', async () => {
    const session = { id: 'a', messages: [o.ask('first', { id: 'msg_f' }), o.say('second', { id: 'msg_0' })] };
    for (const files of [o.tree(session), db({ v1: [session] })]) {
      expect((await loadStates(opencode, files)).texts).toEqual(['first', 'second']);
    }
  });

  test("the agent's variable can name a database of any name", async () => {
    const [store, archive] = [new ScratchStore(opencode), new MemoryArchive()];
    store.write({ 'mine.sqlite': o.database({ v1: [asking('a', 'go')] }), 'other.db': 'not ours' });
    const variables = { OPENCODE_DB: store.path('mine.sqlite') };
    const env = { home: store.path('home'), accountHome: '', platform: process.platform, variables };
    await archive.run({ ...opencode, discover: (roots) => opencode.discover(roots, env) }, opencode.defaultRoots(env));
    expect([archive.texts, archive.damage]).toEqual([['go'], []]);
  });

  test('a root may be the folder "storage", and a title that is only a placeholder is none', async () => {
    const [store, archive] = [new ScratchStore(opencode), new MemoryArchive()];
    store.write(o.tree({ ...asking('a', 'go'), title: 'New session - 2026-09-01T00:00:00.000Z' }));
    await archive.run(opencode, [store.path('storage')]);
    expect(archive.about('opencode:a')).toMatchObject({ project: 'shop', createdAt: o.START });
    expect(archive.about('opencode:a').title).toBeUndefined();
  });
});

describe('sub-agents and forks', () => {
  const work = (id: string, parent: string, at: number): o.Session => ({
    id,
    parent,
    at,
    messages: [o.ask('a task', { agent: id }), o.say(`${id} done`, { agent: id })],
  });

  test('a sub-agent belongs to its topmost parent that exists, in time order', async () => {
    const root = { id: 'root', messages: [o.ask('go'), o.say('all done', { at: 30 })] };
    const v1 = [work('inner', 'outer', 10), root, work('outer', 'root', 5), work('stray', 'gone', 50)];
    expect((await loadStates(opencode, db({ v1 }))).select('sessionId', 'subagent', 'text', 'generated')).toEqual([
      ['opencode:root', null, 'go', false],
      ['opencode:root', 'outer', 'outer done', false],
      ['opencode:root', 'inner', 'inner done', false],
      ['opencode:root', null, 'all done', false],
      ['opencode:stray', 'stray', 'a task', true],
      ['opencode:stray', 'stray', 'stray done', false],
    ]);
  });

  test('two sub-agents of one type differ', async () => {
    const child = (id: string, at: number) => ({ id, parent: 'root', at, messages: [o.say(id, { agent: 'explore' })] });
    const v1 = [child('late', 9), child('early', 5), { id: 'root', messages: [] }];
    expect((await loadStates(opencode, db({ v1 }))).select('text', 'subagent')).toEqual([
      ['early', 'explore'],
      ['late', 'explore 2'],
    ]);
  });

  test('sessions that name each other as parent are kept', async () => {
    const archive = await loadStates(opencode, db({ v1: [work('a', 'b', 0), work('b', 'a', 5)] }));
    expect([...archive.sessions.keys()]).toEqual(['opencode:a', 'opencode:b']);
  });

  test("a fork's copies have the origins of their originals, and other work of the same moment has not", async () => {
    const history = [o.ask('go', { at: 1 }), o.reply([o.text('done'), o.finish(o.tokens(1, 1))], { at: 2 })];
    const helper = (id: string, parent: string, at: number) => ({
      id,
      parent,
      at,
      messages: [o.say('helped', { at: 3 })],
    });
    const v1 = [
      { id: 'a', messages: history },
      helper('a1', 'a', 2),
      { id: 'b', at: 10, messages: [...history, o.ask('more', { at: 11 })] },
      helper('b1', 'b', 10),
      asking('c', 'something else'),
    ];
    const { rows } = await loadStates(kilo, { 'kilo.db': o.database({ v1 }) });
    const origins = (id: string, inherited: boolean) =>
      rows.flatMap((row) => (row.sessionId === `kilo:${id}` && row.inherited === inherited ? row.origin : []));
    expect(origins('b', true)).toEqual(origins('a', false));
    expect(new Set(['a', 'b', 'c'].flatMap((id) => origins(id, false))).size).toBe(6);
  });

  test('2.x names the parent of a fork', async () => {
    const archive = await loadStates(opencode, db({ v2: [{ ...asking('b', 'go'), fork: 'a' }] }));
    expect(archive.about('opencode:b').forkedFrom).toBe('opencode:a');
  });
});

describe('a store of many sessions', () => {
  test('passes on one session at a time', async () => {
    const store = new ScratchStore(opencode);
    store.write(db({ v1: [asking('a', 'go'), asking('b', 'go')] }));
    const { due } = planRun([{ source: opencode, found: await opencode.discover([store.root]) }], [], false);
    const held = [];
    for await (const { sessions } of fold(decode(readAhead(due)))) held.push(sessions.map(({ id }) => id));
    expect(held.filter((ids) => ids.length > 0)).toEqual([['opencode:a'], ['opencode:b']]);
  });

  test('is not opened while unchanged, and otherwise gives only the sessions that changed', async () => {
    const store = new ScratchStore(opencode);
    const v1 = [asking('a', 'go'), asking('b', 'go'), asking('c', 'go', 'undone'), asking('d', 'deleted')];
    const archive = await store.load(db({ v1 }));
    const [read, load] = [vi.spyOn(LiveDatabase.prototype, 'read'), vi.spyOn(archive, 'load')];
    onTestFinished(() => read.mockRestore());
    await archive.run(opencode, [store.root]);
    expect(read).not.toHaveBeenCalled();

    // A part is rewritten in place, and neither its message's time nor its session's shows it.
    const sql = `UPDATE part SET data = replace(data, 'go', 'G'), time_updated = time_updated + 1 WHERE session_id = 'b';
      DELETE FROM message WHERE id = 'msg_c_1'; DELETE FROM session WHERE id = 'd'; CREATE TABLE grown (n)`;
    store.write(db({ v1, sql }));
    await archive.run(opencode, [store.root]);
    expect(load.mock.calls.flat(2)).toEqual(['opencode:b', 'opencode:c']);
    expect(archive.select('text', 'removed')).toEqual([
      ['go', false],
      ['G', false],
      ['go', false],
      ['undone', true],
      ['deleted', false],
    ]);
  });
});

describe('bad input', () => {
  test('a damaged part costs only itself, and replaces nothing that is archived', async () => {
    const session = (first: string | Record<string, unknown>) => ({
      id: 'a',
      messages: [o.reply([first, o.text('the second')])],
    });
    for (const write of [o.tree, (one: o.Session) => db({ v1: [one] })]) {
      const damaged = write(session('{"private'));
      const fresh = await loadStates(opencode, damaged);
      expect([fresh.texts, fresh.problems.map(({ code }) => code)]).toEqual([['the second'], ['bad-json']]);
      expect((await loadStates(opencode, write(session(o.text('one'))), damaged)).texts).toEqual(['one', 'the second']);
    }
  });

  test('a part of the tree is tried again until it can be read', async () => {
    const store = new ScratchStore(opencode);
    const archive = await store.load(o.tree({ id: 'a', messages: [o.reply(['{'], { id: 'm' })] }));
    store.write({ 'storage/part/m/prt_m_000.json': JSON.stringify(o.text('mended')) });
    await archive.run(opencode, [store.root]);
    expect([archive.texts, archive.damage]).toEqual([['mended'], []]);
  });

  test('a corrupt database leaves the tree readable, marks nothing as removed, and is tried again', async () => {
    const store = new ScratchStore(opencode);
    const archive = await store.load({ ...o.tree(asking('a', 'go')), ...db({ v1: [asking('a', 'go', 'on')] }) });
    await store.load({ 'opencode.db': 'x'.repeat(2000), ...o.tree(asking('b', 'other')) }, archive);
    expect(archive.select('text', 'removed')).toEqual([
      ['go', false],
      ['on', false],
      ['other', false],
    ]);
    expect([archive.damage, (await archive.run(opencode, [store.root])).read]).toEqual([
      ['opencode.db bad-database'],
      1,
    ]);
  });

  test.each([
    ['DROP TABLE part', 'no such table', ['new']],
    ['ALTER TABLE session_message RENAME seq TO place', 'no such column', ['old']],
    ['CREATE TABLE session_v3 (id)', 'newer version', ['old', 'new']],
    ['DROP TABLE session; DROP TABLE session_v2', 'no table of sessions', []],
  ])('after %s the rest is read, and the cause is named', async (sql, cause, texts) => {
    const archive = await loadStates(opencode, db({ v1: [asking('a', 'old')], v2: [asking('b', 'new')], sql }));
    expect(archive.texts).toEqual(texts);
    expect(archive.problems).toMatchObject([{ code: 'unknown-version', detail: expect.stringContaining(cause) }]);
  });

  test('unknown messages, parts and tables of sessions are counted', async () => {
    const store = new ScratchStore(opencode);
    const messages = [{ role: 'novel' }, o.reply([{ type: 'hologram' }, o.text('hi')])];
    store.write(db({ v2: [{ id: 'a', messages }], sql: 'CREATE TABLE session_note (id); CREATE TABLE account (id)' }));
    const { unknownKinds, problems } = await new MemoryArchive().run(opencode, [store.root]);
    expect([[...unknownKinds.keys()].sort(), problems]).toEqual([['novel', 'part.hologram', 'table.session_note'], []]);
  });
});

describe("a session's main checkout", () => {
  const session = (directory: string): o.Session => ({ id: 'one', directory, messages: [o.ask('go')] });
  const checkout = async (files: Parameters<typeof loadStates>[1]) =>
    (await loadStates(opencode, files)).about('opencode:one').checkout;
  const sql = `ALTER TABLE session ADD project_id DEFAULT 'p1';
    CREATE TABLE project (id, worktree, sandboxes);
    INSERT INTO project VALUES ('p1', '/src/shop', '["/src/shop", "/trees/otter"]');
    CREATE TABLE workspace (id, provider);
    CREATE TABLE project_directory (project_id, directory, strategy);
    INSERT INTO project_directory VALUES ('p1', '/trees/heron', 'git_worktree'), ('p1', '/src/clone', NULL)`;

  test.each([
    ['/trees/otter/web', '/src/shop'],
    ['/trees/heron', '/src/shop'],
    ['/data/opencode/worktree/p1/removed', '/src/shop'],
    ['/trees/otter-2', undefined],
    ['/src/clone', undefined],
    ['/src/shop/web', undefined],
  ])('from a database, for %s, is %s', async (directory, expected) => {
    expect(await checkout(db({ v1: [session(directory)], sql }))).toBe(expected);
  });

  test.each([
    ['/src/shop', '/src/shop'],
    ['/', undefined],
  ])('from the tree, for a project at %s, is %s', async (worktree, expected) => {
    const project = JSON.stringify({ id: 'project', worktree, sandboxes: ['/trees/otter'] });
    expect(await checkout({ ...o.tree(session('/trees/otter')), 'storage/project/project.json': project })).toBe(
      expected,
    );
  });
});
