import { mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { modelCallItem } from '../../../sources/junie/items.js';
import { junie } from '../../../sources/junie/source.js';
import { MemoryArchive } from '../../support/memory-archive.js';
import { type Files, loadStates, ScratchStore } from '../../support/scratch-store.js';

const log = (...events: s.Fields[]): Files => ({ 'one/events.jsonl': s.junieLog(events) });
const read = (...events: s.Fields[]): Promise<MemoryArchive> => loadStates(junie, log(...events));
const started = (taskId = 't'): s.Fields => ({ kind: 'TaskStartedEvent', taskId });
const done = s.live(s.result('r', 'Done.'));
const cwd = (currentDirectory: string): s.Fields => s.live({ kind: 'CurrentDirectoryUpdatedEvent', currentDirectory });
const named = (name: string): s.Fields => s.live({ kind: 'AgentTaskNameUpdatedEvent', name });

describe('steps', () => {
  test('parallel steps keep the place and time of their first update, through the replay', async () => {
    const [make, lint] = [s.terminal('a', 'make', { status: 'FAILED', exitCode: 2 }), s.terminal('b', 'lint')];
    const running = [make, lint].map((block) => s.live({ ...block, status: 'IN_PROGRESS', exitCode: undefined }));
    const archive = await read(...running, s.live(lint), s.live(make), s.replay(make), s.replay(lint));
    expect(archive.select('text', 'status', 'exitCode', 'occurredAt')).toEqual([
      ['make', 'failed', 2, s.T0],
      ['lint', 'completed', null, s.T0 + 1000],
    ]);
  });

  test('a step takes its kind from its last update, and gives a row for each file', async () => {
    const opening = s.live({ kind: 'ToolBlockUpdatedEvent', stepId: 'a', text: 'Open', status: 'IN_PROGRESS' });
    const archive = await read(cwd('/app'), opening, s.live(s.viewed('a', '/app/lib/a.kt', 'lib\\b.kt', '/etc/hosts')));
    expect(archive.select('kind', 'path')).toEqual([
      ['file_view', 'lib/a.kt'],
      ['file_view', 'lib/b.kt'],
      ['file_view', '/etc/hosts'],
    ]);
  });

  test('a replay that lacks the request leaves the question whole', async () => {
    const ask = { kind: 'AskAsyncRequestUpdatedEvent', stepId: 'q', title: 'Which?', status: 'COMPLETED' };
    const request = { question: 'Which port?', options: [{ title: '80', description: 'plain' }] };
    const answer = { kind: 'UserAsyncResponseEvent', entries: [{ question: 'Which port?', answer: '80' }] };
    const archive = await read(s.live({ ...ask, request }, 'INPUT_REQUIRED'), answer, s.replay(ask));
    expect(archive.select('kind', 'text', 'output')).toEqual([
      ['question', 'Which port?', '80: plain'],
      ['reply', '80', null],
    ]);
  });

  test('results without a step id are one for each task', async () => {
    const result = s.result(undefined, 'Done.');
    const task = [s.prompt(undefined, 'go'), s.live(result), s.replay(result)];
    const archive = await loadStates(junie, { 'one/events.jsonl': s.jsonl([...task, ...task]) });
    expect(archive.texts).toEqual(['go', 'Done.', 'go', 'Done.']);
  });

  test('a plan is revised in place as its items are ticked off', async () => {
    const plan = (status: string): s.Fields =>
      s.live({ kind: 'AgentPlanUpdatedEvent', items: [{ status, description: 'Build' }] });
    const archive = await read(s.prompt('p', 'go'), plan('IN_PROGRESS'), plan('DONE'));
    expect(archive.texts).toEqual(['go', '- [done] Build']);
  });

  test("a failure is one entry, with or without its reason, whatever the task's last state", async () => {
    const reason = s.live({ kind: 'AgentFailureEvent', message: 'No licence', errorCode: 'Auth' }, 'FAILED');
    const ending = [{ kind: 'AgentTaskFailedEvent' }, { kind: 'TaskState', state: 'COMPLETED' }];
    const archive = await read(started('1'), reason, ...ending, started('2'), ...ending);
    expect(archive.select('kind', 'text')).toEqual([
      ['failure', 'No licence'],
      ['failure', null],
    ]);
  });

  test("a sub-agent's steps and calls carry its name", async () => {
    const agent = { kind: 'CustomAgent', id: 'agent-1', name: 'reviewer' };
    const events = [s.terminal('a', 'ls'), s.usage('m', 1, 2, 3)].map((block) => s.live({ ...block, agent }));
    expect((await read(...events, done)).select('subagent')).toEqual([['reviewer'], ['reviewer'], [null]]);
  });

  test('every model call counts: equal ones, and those after the task has ended', async () => {
    const call = s.usage('m', 1.76e-4, 10, 1);
    const snapshot = { kind: 'SessionCostTrajectorySnapshotEvent', snapshot: { totals: { cost: 9 } } };
    const lines = s.jsonl([s.live(call), s.live(call), snapshot, s.replay(call)]);
    const archive = await loadStates(junie, { 'one/events.jsonl': lines });
    const usage = { model: 'm', costUsd: 1.76e-4, inputTokens: 10, outputTokens: 1 };
    expect(archive.rows).toMatchObject([{ usage }, { usage }, { usage }]);
  });

  test('unknown kinds are counted, and unknown blocks kept', async () => {
    const store = new ScratchStore(junie);
    const block = s.live({ kind: 'NewBlockUpdatedEvent', stepId: 'n', text: 'novel' });
    store.write(log({ kind: 'NewEvent', secret: 'x' }, { kind: 'NewEvent' }, block));
    const archive = new MemoryArchive();
    const { unknownKinds, problems } = await archive.run(junie, [store.root]);
    expect(Object.fromEntries(unknownKinds)).toEqual({ NewEvent: 2, NewBlockUpdatedEvent: 1 });
    expect(problems).toEqual([]);
    expect(archive.select('kind', 'text')).toEqual([['tool', 'novel']]);
  });

  test('the environment and the attachments of a prompt leave no trace', async () => {
    const env = [{ key: 'K', value: 'plainsight' }];
    const archive = await read(
      s.prompt('p', 'hi', { extraAttachments: [{ mcpServers: [{ env }] }] }),
      s.live({ kind: 'EnvironmentVariablesUpdatedEvent', env }),
      s.live({ kind: 'AgentStateUpdatedEvent', blob: JSON.stringify({ env }) }),
    );
    expect(archive.texts).toEqual(['hi']);
    expect(JSON.stringify([...archive.sessions])).not.toContain('plainsight');
  });

  test('half a surrogate pair becomes U+FFFD, unless the next chunk has the other half', async () => {
    const chunks = [s.chunk('a', 'ok \ud83d'), s.chunk('a', '\ude42')].map((block) => s.live(block));
    const archive = await read(s.prompt('p', 'cut \ud83d'), named('\ude42'), ...chunks);
    expect(archive.texts).toEqual(['cut \ufffd', 'ok 🙂']);
    expect(archive.about('junie:one').title).toBe('\ufffd');
  });
});

describe('prompts', () => {
  test('the presentable text is preferred, and only some attachments mark a prompt as generated', async () => {
    const archive = await read(
      s.prompt('a', 'long form', { presentablePrompt: 'short', customAttachments: [{ kind: 'PlanAgentAttachment' }] }),
      s.prompt('b', 'go on', { presentablePrompt: undefined, customAttachments: ['/x', { kind: 'PlanAttachment' }] }),
    );
    expect(archive.select('text', 'generated', 'turn')).toEqual([
      ['short', false, 1],
      ['go on', true, 2],
    ]);
  });

  test('a dropped prompt is kept with a status, which a later commit clears', async () => {
    const mark = (kind: string, ...userMessageIds: string[]): s.Fields => ({ kind, userMessageIds });
    const archive = await read(
      s.prompt('a', 'one'),
      s.prompt('b', 'two'),
      mark('UserMessagesDroppedFromHistory', 'a', 'b', 'unknown'),
      mark('UserMessagesCommittedToHistory', 'b'),
    );
    expect(archive.select('status')).toEqual([['dropped'], [null]]);
  });
});

describe('state.json', () => {
  const state = (content: string): Files => ({ 'one/state.json': content });

  test('a headless task takes the place and time of its start', async () => {
    const archive = await loadStates(junie, {
      ...log(s.prompt('p', 'first'), started('1'), started('2'), done),
      ...state(s.stateFile('<additional_context>a</additional_context>\nsecond 🙂')),
    });
    expect(archive.select('text', 'occurredAt')).toEqual([
      ['first', s.T0],
      ['second 🙂', s.T0 + 2000],
      ['Done.', s.T0 + 3000],
    ]);
  });

  test.each(['fix it', 'fix it\n\nAttached: a.kt'])('the task %j is not added to its own prompt', async (task) => {
    const events = log(s.prompt('p', 'fix it'), started(), s.prompt('q', 'gently'));
    expect((await loadStates(junie, { ...events, ...state(s.stateFile(task)) })).texts).toEqual(['fix it', 'gently']);
  });

  test('a prompt and the task of the same text are one, whichever is archived first', async () => {
    const [whole, cut] = [log(s.prompt('p', 'fix it')), log()];
    const task = state(s.stateFile('fix it'));
    expect((await loadStates(junie, { ...whole, ...task }, cut)).texts).toEqual(['fix it']);
    expect((await loadStates(junie, { ...cut, ...task }, whole, whole)).texts).toEqual(['fix it']);
  });

  test('the earlier task of a resumed session stays archived', async () => {
    const archive = await loadStates(
      junie,
      { ...log(started('1'), done), ...state(s.stateFile('one')) },
      { ...log(started('1'), done, started('2'), s.live(s.result('s', 'Too.'))), ...state(s.stateFile('two')) },
    );
    expect(archive.texts).toEqual(['one', 'Done.', 'two', 'Too.']);
  });

  test('a task longer than any buffer arrives whole', async () => {
    const task = 'größe "🙂"\n'.repeat(10_000).trim();
    expect((await loadStates(junie, state(s.stateFile(task)))).texts).toEqual([task]);
  });

  test.each([
    ['a BOM and CRLF', `\uFEFF\r\n${s.stateFile('task')}\r\n`, ['task', 'Done.'], []],
    ['no bytes', '', ['Done.'], []],
    ['only white space', '\uFEFF \r\n', ['Done.'], []],
    ['no blob', '{"kind":"Other"}', ['Done.'], []],
    ['a cut', s.stateFile('task').slice(0, 150), ['Done.'], ['state.json bad-json']],
    ['too many levels', '['.repeat(5000), ['Done.'], ['state.json too-deep']],
  ])('with %s', async (_, content, texts, damage) => {
    const archive = await loadStates(junie, { ...log(done), ...state(content) });
    expect([archive.texts, archive.damage]).toEqual([texts, damage]);
  });

  test('one that cannot be examined is reported, and tried again', async () => {
    const store = new ScratchStore(junie);
    mkdirSync(store.path('one'));
    symlinkSync('state.json', store.path('one/state.json'));
    const archive = await store.load(log(done));
    expect([archive.texts, archive.damage]).toEqual([['Done.'], ['state.json unreadable']]);
    expect((await archive.run(junie, [store.root])).read).toBe(1);
  });
});

describe('sessions', () => {
  test('title and project come from the log, the summary or the index, and a rename beats all', async () => {
    const store = new ScratchStore(junie);
    const events = [cwd(''), cwd('/log'), cwd('/later'), named('Log'), done];
    const about = async (files: Files): Promise<unknown> => (await store.load(files)).about('junie:one');
    expect(await about(log(...events))).toMatchObject({ title: 'Log', projectDir: '/log' });
    const summary = JSON.stringify(s.indexRow('one', '/summary', 'Summary'), null, 2);
    expect(await about({ 'one/summary.json': summary })).toMatchObject({ title: 'Summary', projectDir: '/summary' });
    const rows = s.jsonl([s.indexRow('one', '/index', 'Old'), s.indexRow('one', undefined, 'Index')]);
    expect(await about({ 'index.jsonl': rows })).toMatchObject({ title: 'Index', projectDir: '/index' });
    expect(await about(log(...events, { kind: 'SessionTitleSetEvent', name: 'Mine' }))).toMatchObject({
      title: 'Mine',
    });
  });

  test("the index's times count only for a log without any", async () => {
    const row = (id: string): s.Fields => ({ ...s.indexRow(id), createdAt: s.T0 - 50, updatedAt: s.T0 + 9000 });
    const archive = await loadStates(junie, {
      ...log(done),
      'old/events.jsonl': s.jsonl([done]),
      'index.jsonl': s.jsonl([row('one'), row('old')]),
    });
    expect(archive.about('junie:one')).toMatchObject({ startedAt: s.T0, updatedAt: s.T0 });
    expect(archive.about('junie:old')).toMatchObject({ startedAt: s.T0 - 50, updatedAt: s.T0 + 9000 });
  });

  test("without an index either, the folder's name gives the local start", async () => {
    const archive = await loadStates(junie, { 'session-260502-134501-ab1c/events.jsonl': s.jsonl([done]) });
    expect(archive.select('occurredAt')).toEqual([[new Date(2026, 4, 2, 13, 45, 1).getTime()]]);
  });

  test("Junie's home can be named as the root, and stub folders make no session", async () => {
    const archive = await loadStates(junie, {
      'sessions/one/events.jsonl': s.junieLog([done]),
      'sessions/stub/transcript.md': '# stub',
      'other/events.jsonl': s.junieLog([done]),
    });
    expect([...archive.sessions.keys()]).toEqual(['junie:one']);
  });

  test("a change to one session's index row re-reads that session alone", async () => {
    const store = new ScratchStore(junie);
    const archive = await store.load({ ...log(done), 'two/events.jsonl': s.junieLog([done]) });
    store.write({ 'index.jsonl': s.jsonl([s.indexRow('two', '/app', 'Late')]) });
    expect((await archive.run(junie, [store.root])).read).toBe(1);
    expect(archive.about('junie:two').title).toBe('Late');
  });

  test('a damaged index row is reported, and the rows around it are used', async () => {
    const archive = await loadStates(junie, {
      ...log(done),
      'index.jsonl': `{"sessionId":\n${s.jsonl([s.indexRow('one', '/app')])}`,
    });
    expect([archive.about('junie:one').project, archive.damage]).toEqual(['app', ['index.jsonl:1 bad-json']]);
  });

  test('a log whose lines end in CR alone is not taken for one unfinished line', async () => {
    const archive = await loadStates(junie, { 'one/events.jsonl': s.junieLog([done, done]).replaceAll('\n', '\r') });
    expect(archive.problems).toMatchObject([{ code: 'bad-json', detail: expect.stringContaining('CR alone') }]);
  });

  test('a moved store is the same history, and still tells what was removed', async () => {
    const store = new ScratchStore(junie);
    const archive = new MemoryArchive();
    store.write({ 'old/one/events.jsonl': s.junieLog([s.prompt('p', 'go'), done]) });
    await archive.run(junie, [store.path('old')]);
    renameSync(store.path('old'), store.path('new'));
    store.write({ 'new/one/events.jsonl': s.junieLog([s.prompt('p', 'go')]) });
    await archive.run(junie, [store.path('new')]);
    expect(archive.select('removed')).toEqual([[false], [true]]);
  });
});

test('a command that the person typed is theirs, and the same one in a later turn is not', async () => {
  const typed = s.prompt('p', 'make', { customAttachments: [{ kind: 'BashCommandAttachment', mode: 'Direct' }] });
  const { rows } = await read(
    typed,
    s.live(s.terminal('a', 'make')),
    s.prompt('q', 'make'),
    s.live(s.terminal('b', 'make')),
  );
  expect(rows.filter(({ kind }) => kind === 'command').map(({ byPerson }) => byPerson)).toEqual([true, false]);
});

test('two sub-agents of one name are told apart', async () => {
  const by = (id: string, n: number) =>
    s.live({ ...s.markdown(`s${n}`, 'Seen.'), agent: { kind: 'CustomAgent', id, name: 'scout' } });
  const archive = await read(...['agent-1', 'agent-2', 'agent-1'].map(by));
  expect(archive.select('subagent').flat()).toEqual(['scout', 'scout 2', 'scout']);
});

test('the sessions of JetBrains Air are a root where they exist', () => {
  const store = new ScratchStore(junie);
  const roots = () =>
    junie.defaultRoots({ home: store.root, accountHome: store.root, platform: 'linux', variables: {} });
  expect(roots()).toEqual([store.path('.junie/sessions')]);
  const air = store.path('.config/JetBrains/Air/.junie/sessions');
  mkdirSync(air, { recursive: true });
  expect(roots()).toEqual([store.path('.junie/sessions'), air]);
});

test('a prompt that is only an image says so', async () => {
  const customAttachments = ['/tmp/shot.png'];
  const archive = await read(s.prompt('p', '', { customAttachments }), s.prompt('q', 'why?', { customAttachments }));
  expect(archive.select('text').flat()).toEqual(['[image]', 'why?']);
});

test('a row of usage is one call', () => {
  expect(modelCallItem({ model: 'm', inputTokens: 300_000 }).usage).toMatchObject({ calls: 1 });
});
