import { describe, expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { hashOf } from '../../../pipeline/hash.js';
import { jetbrains } from '../../../sources/registry.js';
import type { MemoryArchive } from '../../support/memory-archive.js';
import { type Files, HOME, loadStates, ScratchStore, WRITTEN_AT } from '../../support/scratch-store.js';

const [OLD, NEW] = ['PyCharm2025.2', 'PyCharm2026.1'];
const ID = 'jetbrains:c';
const hi = s.asked('m1', 'hi');
const xml = (text: string, ide = NEW): Files => ({ [`${ide}/workspace/w.xml`]: text });
const chat = (messages: string[], options?: s.ChatOptions, ide = NEW): Files =>
  xml(s.workspace([s.chat('c', messages, options)]), ide);
const log = (...records: s.Fields[]): Files => ({ [`${NEW}/aia-task-history/c.events`]: s.taskLog(records) });
const recent = (ide: string, path: string): Files => ({
  [`${ide}/options/recentProjects.xml`]: s.recentProjects({ w: path }),
});
const read = (...files: Files[]): Promise<MemoryArchive> => loadStates(jetbrains, Object.assign({}, ...files));

describe('chats', () => {
  test('messages and attachments follow the start by a millisecond each', async () => {
    const attachments = [{ name: 'a.kt', url: 'file://$PROJECT_DIR$/src/a.kt', text: 'val a\r\n' }, { name: 'empty' }];
    const messages = [s.asked('m1', 'a &lt; b?', { internal: 'template', attachments }), s.answered('m2', 'yes')];
    const archive = await read(chat(messages, { title: 'Compare', model: 'gpt' }));
    expect(archive.select('kind', 'text', 'path', 'time', 'occurredAt')).toEqual([
      ['prompt', 'a &lt; b?', null, null, s.T0],
      ['attachment', 'val a\r\n', 'src/a.kt', null, s.T0 + 1],
      ['answer', 'yes', null, null, s.T0 + 2],
    ]);
    expect(archive.about(ID)).toMatchObject({ title: 'Compare', model: 'gpt', ide: NEW, updatedAt: s.T0 + 2 });
  });

  test('modifiedAt stands in for a missing start, and a later one raises the end', async () => {
    const later = s.T0 + 25_000;
    const about = async (options: s.ChatOptions): Promise<unknown> => (await read(chat([hi], options))).about(ID);
    expect(await about({ start: null, modifiedAt: later })).toMatchObject({ startedAt: later, updatedAt: later });
    expect(await about({ modifiedAt: later })).toMatchObject({ startedAt: s.T0, updatedAt: later });
  });

  test('a prompt that is only an image says so', async () => {
    const archive = await read(chat([s.asked('m1', '', { attachments: [{ name: 'shot.PNG' }] })]));
    expect(archive.rows[0]).toMatchObject({ kind: 'prompt', text: '[image]', generated: false });
  });

  test('prompts that the IDE wrote are marked', async () => {
    const messages = [
      s.asked('m1', 'Explain', { internal: 'Explain this error: …' }),
      s.asked('m2', 'why?'),
      s.asked('m3', undefined, { internal: 'Continue' }),
    ];
    const archive = await read(xml(s.workspace([s.chat('c', messages)]).replace('NEW_CHAT', 'FIX_CODE_INTENTION')));
    expect(archive.select('generated')).toEqual([[true], [false], [true]]);
  });

  test('only the known macros are expanded', async () => {
    const archive = await read(chat([s.asked('m1', '$PROJECT_DIR$/a $USER_HOME$/b $NAME$')]), recent(NEW, '/app'));
    expect(archive.texts).toEqual([`/app/a ${HOME}/b $NAME$`]);
  });

  test('a copy that was continued after an upgrade is one chat, in either order', async () => {
    const old = chat([hi], { title: 'Old' }, OLD);
    const continued = chat([hi, s.answered('m2', 'hello')], { title: 'New' });
    for (const archive of [await loadStates(jetbrains, old, continued), await loadStates(jetbrains, continued, old)]) {
      expect(archive.texts).toEqual(['hi', 'hello']);
      expect(archive.about(ID)).toMatchObject({ title: 'New', ide: NEW });
    }
  });

  test('a deleted chat is marked once no copy has it', async () => {
    const store = new ScratchStore(jetbrains);
    const archive = await store.load({ ...chat([hi], {}, OLD), ...chat([hi]) });
    expect((await store.load(xml(s.workspace([])), archive)).select('removed')).toEqual([[false]]);
    expect((await store.load(xml(s.workspace([]), OLD), archive)).select('removed')).toEqual([[true]]);
  });

  test("one IDE's folder can be the root", async () => {
    expect((await read({ 'workspace/w.xml': s.workspace([s.chat('c', [hi])]) })).texts).toEqual(['hi']);
  });
});

describe('the project', () => {
  const bookmarks = '<component name="BookmarksManager"><GroupState><option name="name" value="app" /></GroupState>';
  const shown = xml(s.workspace([s.chat('c', [hi])], s.projectView('$USER_HOME$/shown')));
  const solution = s.recentProjects({ w: 'C:/src/app/App.sln' }, 'RiderRecentProjectsManager');

  test.each<[string, Files[], Record<string, string>]>([
    ["the IDE's own list", [shown, recent(NEW, '/own'), recent('GoLand2026.2', '/other')], { projectDir: '/own' }],
    ["another IDE's list", [shown, recent(OLD, '$USER_HOME$/../../srv/app')], { projectDir: '/srv/app' }],
    ["Rider's list", [shown, { [`${NEW}/options/recentSolutions.xml`]: solution }], { projectDir: 'C:/src/app' }],
    ['the Project tool window', [shown], { projectDir: `${HOME}/shown` }],
    [
      'the bookmarks',
      [
        xml(
          s.workspace([s.chat('c', [hi])]).replace('<component name="BookmarksManager" />', `${bookmarks}</component>`),
        ),
      ],
      { project: 'app' },
    ],
  ])('comes from %s', async (_, files, facts) => {
    expect((await read(...files)).about(ID)).toMatchObject(facts);
  });

  test('is noticed when only the list changes, and kept when it leaves the list', async () => {
    const store = new ScratchStore(jetbrains);
    const archive = await store.load(chat([hi]));
    for (const files of [recent(NEW, '/app'), { [`${NEW}/options/recentProjects.xml`]: s.recentProjects({}) }]) {
      store.write(files);
      expect((await archive.run(jetbrains, [store.root])).read).toBe(1);
      expect(archive.about(ID).project).toBe('app');
    }
  });
});

describe('damaged XML', () => {
  const three = (middle: string): string =>
    s
      .workspace(['a', 'b', 'c'].map((uid) => s.chat(uid, [s.asked('m', uid === 'b' ? 'TEXT' : uid)])))
      .replace('TEXT', middle);

  test.each([
    ['an escaped control character', '&#27;[0m', '\u001b[0m', []],
    ['a raw control character', '\u0007!', '\u0007!', []],
    ['an emoji as two references', '&#55357;&#56898;', '🙂', []],
    ['half an emoji', '&#55357;', '\ufffd', []],
    ['a bare ampersand', 'x & y', 'x & y', ['bad-xml']],
    ['zero bytes', 'x\0', 'x\0', ['bad-xml']],
  ])('%s costs no text', async (_, written, text, codes) => {
    const archive = await read(xml(three(written)));
    expect([archive.texts, archive.problems.map(({ code }) => code)]).toEqual([['a', text, 'c'], codes]);
  });

  test.each(['<!--', '"><<<', '"/></list></list></option>'])('%s inside a chat costs no other chat', async (junk) => {
    const archive = await read(xml(three(junk)));
    expect(archive.texts).toEqual(expect.arrayContaining(['a', 'c']));
    expect(archive.problems).not.toEqual([]);
  });

  test('a file in another encoding is reported, and an empty one is not', async () => {
    const wide = await read({ [`${NEW}/workspace/w.xml`]: Buffer.from(three('b'), 'utf16le') });
    expect(wide.damage).toEqual(['w.xml cut-xml']);
    for (const text of ['', '<project version="4" />']) expect((await read(xml(text))).damage).toEqual([]);
  });
});

describe('task logs', () => {
  const placeholders = [s.asked('m1', 'go'), s.answered('m2', ''), s.asked('m3', 'go'), s.answered('m4', '')];
  const say = (id: number, text: string): s.Fields => s.taskBlock(id, s.chunk('1', text));
  const turns = log(s.taskPrompt(1, 'go'), say(2, 'One '), say(2, 'done.'), s.taskPrompt(4, 'go'), say(5, 'Two.'));

  test.each(['agent_acp.example', undefined])('join a chat of model %s in any order', async (model) => {
    const prompts = chat(placeholders, { model });
    for (const states of [[{ ...prompts, ...turns }], [prompts, turns], [turns, prompts]]) {
      expect((await loadStates(jetbrains, ...states)).texts).toEqual(['go', 'One done.', 'go', 'Two.']);
    }
  });

  test('a block can precede the first prompt, and its chunks can cross the next', async () => {
    const archive = await read(log(say(1, 'Sign '), s.taskPrompt(3, 'code'), say(1, 'in.')));
    expect(archive.select('text', 'turn', 'occurredAt')).toEqual([
      ['Sign in.', 0, WRITTEN_AT],
      ['code', 1, WRITTEN_AT + 1],
    ]);
  });

  const typed = ['ok 👍', 'ok', '🎉', 'why \u001b[31mFAIL\u001b[0m 🙁', 'ok'];
  test.each([
    ['emoji and escape bytes', (text: string) => text.replaceAll('\u001b', '').replace(/\p{Emoji_Presentation}/gu, '')],
    ['escape bytes', (text: string) => text.replaceAll('\u001b', '')],
    ['nothing', (text: string) => text],
  ])('keep each prompt once and whole when the XML lost %s', async (_, written) => {
    const messages = typed.map((text, n) => s.asked(`m${n}`, written(text)));
    const prompts = chat(messages, { model: 'agent_acp.example' });
    const whole = log(...typed.flatMap((text, n) => [s.taskPrompt(2 * n, text), say(2 * n + 1, `${n}`)]));
    for (const states of [[{ ...prompts, ...whole }], [prompts, whole], [whole, prompts]]) {
      expect((await loadStates(jetbrains, ...states)).texts).toEqual(typed.flatMap((text, n) => [text, `${n}`]));
    }
  });

  test('a prompt that was archived both as the XML left it and as logged becomes one', async () => {
    const store = new ScratchStore(jetbrains);
    const archive = await store.load(chat([s.asked('m1', 'go ')], { model: 'agent_acp.example' }));
    const session = archive.sessions.get(ID);
    const key = hashOf(ID, `prompt:${hashOf('go 🚀')}#0`, 0);
    archive.sessions.set(ID, {
      ...session,
      entries: [...session.entries, { ...session.entries[0], key, text: 'go 🚀' }],
    });
    await store.load(log(s.taskPrompt(1, 'go 🚀')), archive);
    expect(archive.select('key', 'text')).toEqual([[session.entries[0].key, 'go 🚀']]);
  });

  describe('without a chat', () => {
    const projects = { a: '/src/api', b: '/src/shop', c: '/src/shop/admin' };
    const listed = { [`${OLD}/options/recentProjects.xml`]: s.recentProjects(projects) };
    const viewing = (...paths: string[]): Files => log(s.taskPrompt(1, 'go'), s.taskBlock(2, s.viewed('v', ...paths)));

    test.each([
      [['/src/api/a', '/src/shop/b', '/src/shop/c'], '/src/shop'],
      [['/etc/hosts', '/src/shop/admin/a'], '/src/shop/admin'],
      [['/src/shop-two/a', 'src/shop/b'], undefined],
    ])('the files %j give the project %s', async (paths, project) => {
      expect((await read(listed, viewing(...paths))).about(ID).projectDir).toBe(project);
    });

    test('a chat that turns up later corrects the project and the times', async () => {
      const found = { ...chat([s.asked('m1', 'go')]), ...recent(NEW, '/src/web') };
      const archive = await loadStates(jetbrains, { ...listed, ...viewing('/src/api/a') }, found);
      expect(archive.about(ID)).toMatchObject({ projectDir: '/src/web', startedAt: s.T0, updatedAt: s.T0 + 1 });
    });
  });

  test('lines that end in CR alone are named as the cause', async () => {
    const text = s.taskLog([s.taskPrompt(1, 'go')]).replaceAll('\n', '\r');
    const { problems } = await read({ [`${NEW}/aia-task-history/c.events`]: text });
    expect(problems).toMatchObject([{ code: 'bad-base64', detail: expect.stringContaining('CR alone') }]);
  });

  test('text replaces where a chunk appends', async () => {
    const whole = (text: string): s.Fields => s.taskBlock(1, s.markdown('1', text));
    expect((await read(log(whole('Wor'), whole('Working.')))).texts).toEqual(['Working.']);
  });

  test('a turn that was rolled back is kept beside the one that replaced it', async () => {
    const asking = (text: string): Files =>
      log(s.taskPrompt(1, 'a'), say(2, 'A'), s.taskPrompt(3, text), say(4, `${text}!`));
    const archive = await loadStates(jetbrains, asking('b'), asking('c'));
    expect(archive.rows.map(({ text, removed }) => (removed ? `(${text})` : text)).join(' ')).toBe('a A (b) (b!) c c!');
  });

  test.each([
    ['acp.registry.junie:one', { agent: 'acp.registry.junie', agentSessionId: 'one', twin: 'junie:one' }],
    ['\uFEFFacp.kilo:a:b\r\n', { agent: 'acp.kilo', agentSessionId: 'a:b', twin: '*:a:b' }],
    ['codex', { agent: 'codex', agentSessionId: undefined, twin: undefined }],
  ])('the pointer %j', async (pointer, facts) => {
    const archive = await read(turns, { [`${NEW}/aia-task-history/c.agentsession`]: pointer });
    const { agent, agentSessionId, twin } = archive.about(ID);
    expect({ agent, agentSessionId, twin }).toEqual(facts);
  });

  test.each([
    ['no header', '', []],
    ['a newer header', 'AUI_EVENTS_V2\n', ['c.events:1 unknown-version']],
    ['a line that is not base64', 'AUI_EVENTS_V1\ne3!0=\n', ['c.events:2 bad-base64']],
    ['base64 that is not JSON', 'AUI_EVENTS_V1\nb29wcw==\n', ['c.events:2 bad-json']],
  ])('load after %s', async (_, front, damage) => {
    const text = s.taskLog([s.taskPrompt(1, 'go')]).replace('AUI_EVENTS_V1\n', front);
    const archive = await read({ [`${NEW}/aia-task-history/c.events`]: text });
    expect([archive.texts, archive.damage]).toEqual([['go'], damage]);
  });
});
