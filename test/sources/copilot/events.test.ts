import { applyPatch } from 'diff';
import { describe, expect, test } from 'vitest';
import * as c from '../../../fixtures/copilot-log.js';
import { ReadReport } from '../../../pipeline/read-report.js';
import { EventLog } from '../../../sources/copilot/events.js';
import { copilot } from '../../../sources/copilot/source.js';
import { MemoryArchive } from '../../support/memory-archive.js';
import { loadStates, ScratchStore } from '../../support/scratch-store.js';

const LOG = 'session-state/one/events.jsonl';
const store = (...events: c.LogEvent[]) => ({ [LOG]: c.log([c.start(), ...events]) });
const rows = async (...events: c.LogEvent[]) => (await loadStates(copilot, store(...events))).rows;
const spent = (archive: MemoryArchive) =>
  archive.rows.flatMap(({ usage }) => (usage ? [[usage.inputTokens, usage.outputTokens]] : []));
const usage = async (...events: c.LogEvent[]) => spent(await loadStates(copilot, store(...events)));

test('a conversation, without what the program put in', async () => {
  const found = await rows(
    c.event('system.message', { content: 'You are…' }),
    c.ask('fix it', {
      transformedContent: '<now/>fix it',
      attachments: [{ text: 'let a;', filePath: '/src/shop/a.js' }],
    }),
    c.ask('', { transformedContent: 'a reminder' }),
    c.ask('go on', { isAutopilotContinuation: true }),
    c.ask('a skill', { source: 'skill-pdf' }),
    c.ask('<skill-context name="x">'),
    c.event('assistant.reasoning', { content: 'hm' }),
    c.say('one\u2028two', { reasoningText: 'hm' }),
    ...c.tool('q', 'ask_user', { question: 'Which?', choices: ['A', 'B'] }, 'User selected: B'),
    c.event('session.compaction_complete', { success: true, summaryContent: 'so far' }),
    c.event('session.error', { errorType: 'query', message: '400' }),
    c.event('session.task_complete', { summary: 'fixed' }),
  );
  expect(found.map((row) => `${row.kind} ${row.text}`)).toEqual([
    'prompt fix it',
    'attachment let a;',
    'thought hm',
    'answer one\u2028two',
    'question Which?',
    'reply B',
    'compaction so far',
    'failure 400',
    'result fixed',
  ]);
});

test("a sub-agent's work is named, and its task is no prompt", async () => {
  const found = await rows(
    c.event('subagent.started', { toolCallId: 't', agentName: 'explore' }, 'a1'),
    { ...c.ask('count'), agentId: 'a1' },
    { ...c.say('three'), agentId: 'a1' },
    c.say('lines', { parentToolCallId: 't' }),
    c.say('done'),
  );
  expect(found.map((row) => `${row.subagent} ${row.text}`)).toEqual(['explore three', 'explore lines', 'null done']);
});

test("a command's status follows its exit code, not `success`", async () => {
  const bash = (command: string, content: string, rest?: c.Data) =>
    c.tool('call_0', 'bash', { command }, content, rest);
  const found = await rows(
    ...bash('new', 'FAIL\n<shellId: a-1 completed with exit code 3>'),
    ...bash('old', '<exited with exit code 0>'),
    ...bash('field', 'x', { shellExecution: { exitCode: 2 } }),
    ...bash('quoting', '<exited with exit code 1>\nmore'),
    ...bash('slow', '<command with shellId: 4 is still running after 30 seconds>'),
    ...bash('long', 'Output too large to read at once\n<exited with exit code 0>'),
    ...bash('denied', '', { success: false, result: undefined, error: { message: 'no' } }),
    c.event('tool.user_requested', { toolCallId: 'u', toolName: 'local_shell', arguments: { command: 'mine' } }),
    ...c.tool('u', 'local_shell', { command: 'mine' }, 'a.js'),
  );
  expect(found.map((row) => [row.text, row.status, row.exitCode, row.truncated])).toEqual([
    ['new', 'failed', 3, false],
    ['old', 'completed', 0, false],
    ['field', 'failed', 2, false],
    ['quoting', 'completed', null, false],
    ['slow', 'running', null, false],
    ['long', 'completed', 0, true],
    ['denied', 'failed', null, false],
    ['mine', 'completed', null, false],
  ]);
  expect(found.slice(0, 2).map((row) => row.output)).toEqual(['FAIL', '']);
});

test('views, edits and other tools', async () => {
  const path = '/src/shop/a.js';
  const diff = (hunks: string) => ({ result: { detailedContent: `\n--- a${path}\n+++ b${path}\n${hunks}` } });
  const found = await rows(
    ...c.tool('a', 'view', { path, view_range: [2, -1] }, '', diff('@@ -1,1 +1,1 @@\n a\n')),
    ...c.tool('b', 'edit', { path }, '', diff('@@ -1,3 +1,3 @@\n-a\n+b\n c\n \n')),
    ...c.tool('c', 'create', { path, file_text: 'a\n' }, '', diff('@@ -1,0 +1,2 @@\n+a\n+\n')),
    ...c.tool('d', 'apply_patch', '*** Begin Patch\n*** Add File: b.js\n+b\n*** End Patch', '', {
      fileEdits: [{ path: '/src/shop/lib/b.js' }],
    }),
    ...c.tool('e', 'edit', { path }, '', { success: false, result: undefined, error: { message: 'No match' } }),
    c.event('tool.execution_start', { toolCallId: 'f', toolName: 'x', mcpServerName: 'deja', mcpToolName: 'deja' }),
    c.event('tool.execution_complete', { toolCallId: 'f', result: { content: 'recalled' } }),
  );
  expect(found).toMatchObject([
    { kind: 'file_view', path: 'a.js', summary: 'lines 2-', diff: null },
    { kind: 'edit', path: 'a.js', diff: '@@ -1,2 +1,2 @@\n-a\n+b\n c\n', diffFit: 'exact' },
    { kind: 'edit', tool: 'create', linesAdded: 1 },
    { kind: 'edit', path: 'lib/b.js', linesAdded: 1 },
    { kind: 'tool', tool: 'edit', status: 'failed', output: 'No match' },
    { kind: 'tool', tool: 'deja-deja', output: null },
  ]);
  expect(applyPatch('a\nc\n', found[1]?.diff ?? '')).toBe('b\nc\n');
});

describe('tokens', () => {
  const say = (outputTokens: number, apiCallId?: string) => c.say('x', { outputTokens, apiCallId });

  test('come from the records where there are any, without the cache, and from compactions', async () => {
    const compaction = c.event('session.compaction_complete', { compactionTokensUsed: c.tokens(7, 8) });
    expect(await usage(c.record(1, 2), compaction, c.shutdown(121, 2))).toEqual([
      [1, 2],
      [7, 8],
    ]);
  });

  test.each([
    ['start again', c.shutdown(300, 30)],
    ['run on', c.shutdown(400, 40)],
  ])('come from totals that %s at a resume', async (_, second) => {
    const events = [say(10), c.shutdown(100, 10), c.resume, say(30, 'a'), say(30, 'a'), second];
    expect(await usage(...events)).toEqual([
      [100, 10],
      [300, 30],
    ]);
  });

  test('are not counted again by an idle run, a repeated event, or totals after records', async () => {
    const first = { ...c.shutdown(100, 10), id: 'x'.repeat(36) };
    expect(await usage(say(10), first, first, c.resume, c.shutdown(100, 10))).toEqual([[100, 10]]);
    expect(await usage(say(10), first, c.resume, c.record(1, 2), c.shutdown(221, 12))).toEqual([
      [100, 10],
      [1, 2],
    ]);
  });

  test("of a run without a shutdown are its messages' output, until the totals replace that", async () => {
    expect(await usage(say(4), say(6), c.resume, say(1), c.shutdown(50, 1))).toEqual([
      [null, 10],
      [50, 1],
    ]);
    expect(spent(await loadStates(copilot, store(say(4)), store(say(4), c.shutdown(50, 4))))).toEqual([[50, 4]]);
  });

  test('say how many calls they sum, and who sold them', async () => {
    const totals = (count: number, outputTokens: number) =>
      c.event('session.shutdown', { modelMetrics: { m: { requests: { count }, usage: { outputTokens } } } });
    const served = (isByok: boolean) => c.event('session.usage_record', { usage: { isByok, modelProvider: 'ollama' } });
    const runs = [
      [totals(4, 10)],
      [totals(7, 30)],
      [c.shutdown(1, 1)],
      [say(1), say(2)],
      [served(true), served(false)],
    ];
    const found = await rows(...runs.flatMap((run) => [c.resume, ...run]));
    expect(found.flatMap(({ usage }) => (usage ? `${usage.calls} ${usage.seller}` : []))).toEqual([
      '4 null',
      '3 null',
      '0 null',
      '2 null',
      '1 ollama',
      '1 null',
    ]);
  });

  test('that name no model have the one that was chosen last', async () => {
    const change = (newModel: string) => c.event('session.model_change', { newModel });
    const runs = [
      [change('small'), c.say('x', { model: 'other', parentToolCallId: 't' }), say(1)],
      [change('auto'), say(1)],
      [c.event('session.auto_mode_resolved', { chosenModel: 'large' }), say(1)],
    ];
    const found = await rows(...runs.flatMap((run) => [c.resume, ...run]));
    expect(found.flatMap(({ usage }) => (usage ? [usage.model] : []))).toEqual(['small', null, 'large']);
  });

  test('of a run without totals are kept apart by model', async () => {
    const by = (model: string, outputTokens: number) => c.say('x', { model, outputTokens });
    const found = await rows(by('large', 1), by('small', 20), by('large', 300));
    expect(found.flatMap(({ usage }) => usage ?? [])).toMatchObject([
      { model: 'large', outputTokens: 301, calls: 2 },
      { model: 'small', outputTokens: 20, calls: 1 },
    ]);
  });

  test('of a compaction are read under their older names too', async () => {
    const found = await rows(
      c.event('session.resume', { selectedModel: 'small' }),
      c.event('session.compaction_complete', { compactionTokensUsed: { input: 90, output: 8, cachedInput: 60 } }),
    );
    expect(found[1]?.usage).toMatchObject({ model: 'small', inputTokens: 30, outputTokens: 8, cacheReadTokens: 60 });
  });

  test('cost what the log says in money, never its premium requests', async () => {
    const found = await rows(c.shutdown(1, 1, 5e10), c.resume, c.shutdown(2, 2, 7.5e10), c.resume, c.record(1, 1));
    expect(found.map((row) => row.usage?.costUsd)).toEqual([0.5, 0.25, null]);
  });
});

test('a fork inherits what stands before the note that names it', async () => {
  const history = [c.ask('first'), c.say('one', { outputTokens: 10 }), c.shutdown(100, 10)];
  const note = c.event('session.info', { infoType: 'fork', message: 'Forked from "a (b)" (one) as "a (fork)" (two).' });
  const archive = await loadStates(copilot, {
    ...store(...history),
    'session-state/two/events.jsonl': c.log([
      c.start(60),
      ...history,
      note,
      c.resume,
      c.ask('second'),
      c.shutdown(130, 15),
    ]),
  });
  const [parent, copy, own] = [archive.rows.slice(0, 3), archive.rows.slice(3, 6), archive.rows.slice(6)];
  expect(copy.map((row) => [row.origin, row.inherited])).toEqual(parent.map((row) => [row.origin, true]));
  expect(own).toMatchObject([{ inherited: false }, { inherited: false, usage: { inputTokens: 30, outputTokens: 5 } }]);
  expect(archive.about('copilot:two').forkedFrom).toBe('copilot:one');
});

test('the workspace file gives the title, and costs only that if it is damaged', async () => {
  const load = (yaml: string) =>
    loadStates(copilot, { ...store(c.ask('hi')), 'session-state/one/workspace.yaml': yaml });
  expect((await load("\uFEFFname: 'It''s: 1'\r\ncwd: /later\r\n")).about('copilot:one')).toMatchObject({
    title: "It's: 1",
    projectDir: '/src/shop',
    gitBranch: 'main',
  });
  expect((await load('summary: 2026\n')).about('copilot:one').title).toBe('2026');
  expect((await load('')).damage).toEqual([]);
  const damaged = await load("name: 'cut");
  expect([damaged.texts, damaged.damage]).toEqual([['hi'], ['workspace.yaml bad-yaml']]);
});

test('a root is the home or its sessions, in either layout', async () => {
  const scratch = new ScratchStore(copilot);
  const log = c.log([c.ask('hi')]);
  scratch.write({
    [LOG]: log,
    'session-state/early.jsonl': log,
    'session-state/no/workspace.yaml': '',
    'other.jsonl': log,
  });
  for (const root of ['.', 'session-state']) {
    const archive = new MemoryArchive();
    await archive.run(copilot, [scratch.path(root)]);
    expect([...archive.sessions.keys()]).toEqual(['copilot:early', 'copilot:one']);
  }
});

test('a known event that gives nothing is not of an unknown kind', () => {
  const report = new ReadReport();
  const log = new EventLog('one', report);
  const events = [
    c.ask('go on', { isAutopilotContinuation: true }),
    { ...c.ask('count'), agentId: 'a1' },
    c.event('tool.execution_complete', { toolCallId: 'never-started' }),
    c.event('teleport', {}),
  ];
  for (const [n, event] of events.entries()) log.add({ ...event, id: `e${n}` }, n);
  expect([[...report.unknownKinds.keys()], report.ignored]).toEqual([['teleport'], 4]);
});

test('only what the person typed is their prompt', async () => {
  const clock = '<current_datetime>2025-10-01T10:00:00Z</current_datetime>';
  const found = await rows(
    c.ask('mine', { source: 'user' }),
    c.ask('a shell has ended', { source: 'system' }),
    c.ask('look at the queue', { source: 'schedule-7' }),
    c.ask(`tidy up\n\n${clock}`),
    c.ask(`why is ${clock} here`),
    c.ask('', { attachments: [{ type: 'blob', mimeType: 'image/png' }] }),
    ...c.tool('q', 'ask_user', { question: 'Which?' }, 'Nobody is there to answer.'),
  );
  expect(
    found.filter(({ kind }) => kind === 'prompt' || kind === 'reply').map((row) => [row.text, row.generated]),
  ).toEqual([
    ['mine', false],
    ['look at the queue', true],
    ['tidy up', false],
    [`why is ${clock} here`, false],
    ['[image]', false],
    ['Nobody is there to answer.', true],
  ]);
});

test("the person's commands are marked, and what they declined is refused", async () => {
  const error = (message: string, code: string) => ({ success: false, result: undefined, error: { message, code } });
  const found = await rows(
    ...c.tool('a', 'local_shell', { command: 'ls' }),
    ...c.tool('b', 'bash', { command: 'rm a' }, '', error('Not on this machine.', 'denied')),
    ...c.tool(
      'c',
      'bash',
      { command: 'rm b' },
      '',
      error('The user rejected this tool call. User feedback: keep b', 'rejected'),
    ),
  );
  expect(found.map((row) => [row.kind, row.text, row.status, row.byPerson])).toEqual([
    ['command', 'ls', 'completed', true],
    ['command', 'rm a', 'refused', false],
    ['command', 'rm b', 'refused', false],
    ['reply', 'keep b', null, false],
  ]);
});

describe('a command that outlasts its call', () => {
  const slow = c.tool(
    'a',
    'bash',
    { command: 'make' },
    'one\n<command with shellId: 4 is still running after 9 seconds>',
  );
  const waited = c.tool(
    'a',
    'powershell',
    { command: 'make' },
    '<waiting for command with sessionId: 4 to exit timed out after 9 seconds>',
  );
  const read = (content: string, shellId = '4') => c.tool('r', 'read_bash', { shellId }, content);
  const notice = (exitCode: number) =>
    c.event('system.notification', { kind: { type: 'shell_completed', shellId: '4', exitCode } });
  const stop = c.tool('s', 'stop_bash', { shellId: '4' }, '<command with id: 4 stopped>');
  const reused = c.tool('b', 'bash', { command: 'ls', shellId: '4' }, '<exited with exit code 0>');
  const exit = '\n<exited with exit code 2>';

  test.each<[string, c.LogEvent[], unknown[]]>([
    ['has no outcome if the wait timed out', waited, [null, null, '']],
    ['ends with a read', [...waited, ...read(`two${exit}`)], ['failed', 2, 'two']],
    ['gains what is new', [...slow, ...read(`two${exit}`)], ['failed', 2, 'one\ntwo']],
    ['repeats no output', [...slow, ...read(`one\ntwo${exit}`)], ['failed', 2, 'one\ntwo']],
    ['ends with a notice', [...slow, notice(0)], ['completed', 0, 'one']],
    ['gains output after a notice', [...slow, notice(1), ...read('two')], ['failed', 1, 'one\ntwo']],
    ['did not succeed if it was stopped', [...slow, ...stop, notice(0)], ['cancelled', null, 'one']],
    ['takes nothing from another shell', [...slow, ...read(exit, '5')], ['running', null, 'one']],
    ['takes nothing from a later command', [...slow, ...reused, ...read(exit)], ['running', null, 'one']],
    ['takes nothing from a later run', [...slow, c.resume, notice(0)], ['running', null, 'one']],
  ])('%s', async (_, events, expected) => {
    const [first] = await rows(...events);
    expect([first?.status, first?.exitCode, first?.output]).toEqual(expected);
  });
});

test('each step has the branch of its time', async () => {
  const moved = (context: c.Data) => c.event('session.context_changed', { cwd: '/src/shop', ...context });
  const changes = [moved({ pendingGitContext: true }), moved({ branch: 'fix' }), c.resume, moved({})];
  const found = await rows(...changes.flatMap((change, n) => [change, c.ask(`step ${n}`)]));
  expect(found.map(({ branch }) => branch)).toEqual(['main', 'fix', 'fix', null]);
});

test('a start that names no folder leaves that to the system message', async () => {
  const line = '* Current working directory: ';
  const content = `${line}/quoted\n<environment_context>\r\n${line}D:\\my shop\r\n</environment_context>`;
  const events = [c.event('system.message', { content }), c.ask('hi')];
  const project = async (start: c.LogEvent) =>
    (await loadStates(copilot, { [LOG]: c.log([start, ...events]) })).about('copilot:one').projectDir;
  expect([await project(c.start(0, {})), await project(c.start())]).toEqual(['D:\\my shop', '/src/shop']);
});

test('two sub-agents of one type differ', async () => {
  const found = await rows(
    ...['a', 'b'].map((id) => c.event('subagent.started', { toolCallId: `call-${id}`, agentName: 'explore' }, id)),
    ...['b', 'a', 'c', 'd'].map((agentId) => ({ ...c.say('x'), agentId })),
  );
  expect(found.map(({ subagent }) => subagent)).toEqual(['explore 2', 'explore', 'agent', 'agent 2']);
});

test('a notice that an archive holds as a prompt leaves it when the log is read again', async () => {
  const archive = await loadStates(
    copilot,
    store(c.ask('hi'), c.ask('a notice')),
    store(c.ask('hi'), c.ask('a notice', { source: 'system' })),
  );
  expect(archive.texts).toEqual(['hi']);
});

test('agents that use one counted id at the same time each get their own result', async () => {
  const call = (agentId: string): c.LogEvent[] =>
    c.tool('functions.bash:0', 'bash', { command: agentId }, `from ${agentId}`).map((one) => ({ ...one, agentId }));
  const [a, b] = [call('a'), call('b')];
  const found = await rows(...[a[0], b[0], a[1], b[1]].flatMap((one) => one ?? []));
  expect(found.map(({ text, output }) => [text, output])).toEqual([
    ['a', 'from a'],
    ['b', 'from b'],
  ]);
});
