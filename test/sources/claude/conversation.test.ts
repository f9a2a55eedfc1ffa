import { describe, expect, test } from 'vitest';
import * as c from '../../../fixtures/claude-log.js';
import { claude } from '../../../sources/claude/source.js';
import { loadStates } from '../../support/scratch-store.js';

const store = (...lines: c.Line[]) => ({ [`${c.PROJECT}/one.jsonl`]: c.log('one', lines) });
const load = (...lines: c.Line[]) => loadStates(claude, store(...lines));
const shown = async (...lines: c.Line[]) => (await load(...lines)).rows.filter(({ kind }) => kind !== 'usage');
const calls = async (...lines: c.Line[]) => (await load(...lines)).rows.flatMap(({ usage }) => usage ?? []);
const text = (text: string) => ({ type: 'text', text });
const slash = (name: string, args: string) =>
  `<command-name>/${name}</command-name>\n<command-args>${args}</command-args>`;

describe('prompts', () => {
  test("are only the person's words", async () => {
    const queued = (uuid: string, prompt: unknown) => ({
      type: 'attachment',
      uuid,
      attachment: { type: 'queued_command', prompt },
    });
    const rows = await shown(
      c.user('a', [
        text('<ide_opened_file>x</ide_opened_file>'),
        { type: 'image' },
        text('<system-reminder>y</system-reminder>\nfix it'),
      ]),
      c.user('b', 'a skill', { isMeta: true }),
      c.user('c', 'go on', { promptSource: 'system' }),
      c.user('d', '<local-command-stdout>done</local-command-stdout>'),
      c.user('e', [text('[Request interrupted by user]')]),
      c.user('f', 'Stop hook feedback: no'),
      c.user('g', 'what is a <system-reminder>z</system-reminder>?'),
      queued('h', [text('also this')]),
      queued('i', '<task-notification>ended</task-notification>'),
      { type: 'attachment', uuid: 'j', attachment: { type: 'hook_success', content: 'recalled' } },
      { type: 'queue-operation', content: 'fix it' },
      { type: 'last-prompt', lastPrompt: 'fix it' },
    );
    expect(rows.map((row) => row.text)).toEqual([
      'fix it',
      'what is a <system-reminder>z</system-reminder>?',
      'also this',
    ]);
  });

  test('include slash commands that say something, as they were typed', async () => {
    const rows = await shown(
      c.user('a', slash('clear', '')),
      c.user('m', slash('model', 'b')),
      c.user('b', slash('compact', 'keep the plan')),
      c.user('c', `<command-message>review</command-message>\n${slash('review', '')}`),
    );
    expect(rows.map((row) => row.text)).toEqual(['/compact keep the plan', '/review']);
  });

  test("are apart from the IDE's attachments and from the person's own commands", async () => {
    expect(
      await shown(
        c.user('a', [text('explain'), text('\n<context ref="file:///src/shop/a.js">\nlet a;\n</context>')]),
        c.user('b', '<bash-input>ls</bash-input>'),
        c.user('c', '<bash-stdout>a.js</bash-stdout><bash-stderr></bash-stderr>'),
      ),
    ).toMatchObject([
      { kind: 'prompt', text: 'explain' },
      { kind: 'attachment', text: 'let a;', path: 'a.js' },
      { kind: 'command', text: 'ls', output: 'a.js', exitCode: null },
    ]);
  });
});

test('thoughts, answers, failures and compactions; a line that comes again counts once', async () => {
  const first = c.answer('b', 'hello');
  const synthetic = { model: '<synthetic>' };
  expect(
    await shown(
      c.assistant('empty', { type: 'thinking', thinking: '', signature: 'x' }),
      c.assistant('a', { type: 'thinking', thinking: 'hm' }),
      first,
      { type: 'system', subtype: 'api_error', uuid: 'c' },
      c.answer('d', 'API Error: 529', synthetic, { isApiErrorMessage: true, error: 'overloaded' }),
      c.answer('e', 'No response requested.', synthetic),
      { type: 'system', subtype: 'compact_boundary', uuid: 'f', compactMetadata: { trigger: 'auto', preTokens: 9 } },
      c.user(
        'g',
        'This session is being continued from a previous conversation.\n\nSummary:\nSo far…\n\nIf you need specific details from before compaction, read on.',
        { isCompactSummary: true },
      ),
      first,
    ),
  ).toMatchObject([
    { kind: 'thought', text: 'hm' },
    { kind: 'answer', text: 'hello', time: Date.parse(c.at(2)) },
    { kind: 'failure', text: 'API Error: 529', tool: 'overloaded', status: 'failed' },
    { kind: 'compaction', text: 'So far…', summary: 'auto, at 9 tokens' },
  ]);
});

describe('a model call', () => {
  const block = (uuid: string, output: number) =>
    c.answer(uuid, uuid, { id: c.longId('msg'), usage: c.tokens(output) });

  test('counts once, with its largest output', async () => {
    expect(
      await calls(block('a', 1), block('b', 52), block('c', 1), c.answer('d', 'x', { model: '<synthetic>' })),
    ).toMatchObject([
      { model: 'model-a', inputTokens: 3, outputTokens: 52, cacheReadTokens: 100, cacheWriteTokens: 20, costUsd: null },
    ]);
  });

  test('that was archived half-way is completed', async () => {
    const archive = await loadStates(claude, store(block('a', 1)), store(block('a', 1), block('b', 52)));
    expect(archive.rows.flatMap(({ usage }) => usage?.outputTokens ?? [])).toEqual([52]);
  });
});

describe('commands', () => {
  const failing = (id: string, told: string) => [c.call(id, 'Bash', { command: id }), c.error(id, told)];

  test('have an exit code only where the log implies one', async () => {
    const rows = await shown(
      ...c.bash('ok', 'ok', 'out', { stderr: 'warning' }),
      ...failing('failed', 'Exit code 3\nFAIL'),
      ...failing('silent', 'Exit code 1'),
      ...failing('refused', 'The user refused. Exit code 9\n'),
      ...c.bash('quoting', 'quoting', 'Exit code 7\n'),
      ...c.bash('grep', 'grep', '', { returnCodeInterpretation: 'No matches found' }),
      ...c.bash('server', 'server', '', { backgroundTaskId: 'b1' }),
      ...c.bash('stopped', 'stopped', '', { interrupted: true }),
      c.call('bare', 'Bash', { command: 'bare' }),
      c.result('bare', [text('told\n\n<system-reminder>x</system-reminder>\n')]),
      c.call('open', 'Bash', { command: 'open' }),
    );
    expect(rows.map((row) => [row.text, row.status, row.exitCode, row.output])).toEqual([
      ['ok', 'completed', 0, 'out\nwarning'],
      ['failed', 'failed', 3, 'FAIL'],
      ['silent', 'failed', 1, ''],
      ['refused', 'failed', null, 'The user refused. Exit code 9\n'],
      ['quoting', 'completed', 0, 'Exit code 7\n'],
      ['grep', 'completed', null, ''],
      ['server', 'running', null, ''],
      ['stopped', 'cancelled', null, ''],
      ['bare', 'completed', 0, 'told'],
      ['open', 'running', null, null],
    ]);
  });

  test('with long output keep the stream, not the preview', async () => {
    const details = { stdout: 'the start', persistedOutputPath: '/tmp/x' };
    expect(
      await shown(c.call('a', 'Bash', { command: 'make' }), c.result('a', '<persisted-output>…', details)),
    ).toMatchObject([{ output: 'the start', truncated: true }]);
  });

  test('find their results in any order, and under ids that repeat', async () => {
    const reused = (n: number) => [
      c.assistant(`call${n}`, { type: 'tool_use', id: 'call_0', name: 'Bash', input: { command: `echo ${n}` } }),
      c.user(`result${n}`, [{ type: 'tool_result', tool_use_id: 'call_0', content: `${n}` }]),
    ];
    const rows = await shown(
      c.result('stray', 'x'),
      ...c.bash('a', 'early', '0').reverse(),
      ...reused(1),
      ...reused(2),
    );
    expect(rows.map((row) => `${row.text}: ${row.output}`)).toEqual(['early: 0', 'echo 1: 1', 'echo 2: 2']);
  });
});

test('a read keeps the path only, and other tools their input and output', async () => {
  expect(
    await shown(
      c.call('a', 'Read', { file_path: '/src/shop/a.js', offset: 10, limit: 5 }),
      c.result('a', 'the file'),
      c.call('b', 'Read', { file_path: '/src/shop/b.js' }),
      c.error('b', '<tool_use_error>File does not exist.</tool_use_error>'),
      c.call('c', 'mcp__db__query', { sql: 'FROM t' }),
      c.result('c', [text('1 row')], [text('1 row')]),
      c.call('d', 'mcp__deja__deja', { query: 'cart' }),
      c.result('d', 'recalled'),
    ),
  ).toMatchObject([
    { kind: 'file_view', path: 'a.js', summary: 'lines 10-14', text: null, output: null },
    { kind: 'tool', tool: 'Read', status: 'failed', output: 'File does not exist.' },
    { kind: 'tool', tool: 'mcp__db__query', text: 'sql: FROM t', output: '1 row' },
    { kind: 'tool', tool: 'mcp__deja__deja', output: null },
  ]);
});

test('plans, questions and replies', async () => {
  const done = (id: string, name: string, input: unknown, details?: unknown) => [
    c.call(id, name, input),
    c.result(id, 'ok', details),
  ];
  const rows = await shown(
    ...done('a', 'TodoWrite', { todos: [{ content: 'find', status: 'in_progress' }] }),
    ...done('b', 'TaskCreate', { subject: 'fix', description: 'the total' }, { task: { id: '1' } }),
    ...done('c', 'TaskUpdate', { taskId: '1', status: 'completed' }),
    ...done('d', 'ExitPlanMode', {}, { plan: '# Plan' }),
    ...done(
      'e',
      'AskUserQuestion',
      { questions: [{ question: 'Which?', options: [{ label: 'A' }] }] },
      { answers: { 'Which?': 'A' } },
    ),
  );
  expect(rows.map((row) => `${row.kind} ${row.text}`)).toEqual([
    'plan - [running] find',
    'plan - [pending] fix: the total',
    'plan - [completed] fix',
    'plan # Plan',
    'question Which?',
    'reply A',
  ]);
});

test('the title is the best of three, and the folder and branch are the first', async () => {
  const lines = [
    c.user('a', 'hi', { gitBranch: 'HEAD' }),
    c.user('b', 'there', { cwd: '/src/shop/lib', gitBranch: 'fix' }),
    { type: 'summary', summary: 'old', leafUuid: c.longId('a') },
    { type: 'summary', summary: "another session's", leafUuid: c.longId('z') },
  ];
  const about = async (...more: c.Line[]) => (await load(...lines, ...more)).about('claude:one');
  const ai = (aiTitle: string) => ({ type: 'ai-title', aiTitle });
  expect(await about()).toMatchObject({ title: 'old', projectDir: '/src/shop', gitBranch: 'fix' });
  expect((await about(ai('first'), ai('last'))).title).toBe('last');
  expect((await about({ type: 'custom-title', customTitle: 'mine' }, ai('last'))).title).toBe('mine');
});

describe('what decides the price', () => {
  const hour = (tokens: number) => ({ cache_creation: { ephemeral_1h_input_tokens: tokens } });

  test('is stored with each call', async () => {
    const usage = { ...c.tokens(5), ...hour(15), speed: 'fast' };
    expect(await calls(c.answer('a', 'yes', { usage }))).toMatchObject([
      { cacheWriteTokens: 20, cacheWrite1hTokens: 15, speed: 'fast', calls: 1 },
    ]);
  });

  test("includes an advisor's round, under its own model and once", async () => {
    const iterations = [
      { type: 'message', ...c.tokens(2), ...hour(4) },
      { type: 'advisor_message', model: 'model-b', input_tokens: 900, output_tokens: 70 },
      { type: 'message', ...c.tokens(3), ...hour(6) },
    ];
    const block = (uuid: string, rest: c.Line) =>
      c.answer(uuid, uuid, { id: c.longId('msg'), usage: { ...c.tokens(5), ...hour(4), ...rest } });
    expect(await calls(block('a', {}), block('b', { iterations }), block('c', { iterations }))).toMatchObject([
      { model: 'model-a', outputTokens: 5, cacheWrite1hTokens: 10, calls: 2 },
      { model: 'model-b', inputTokens: 900, outputTokens: 70, calls: 1 },
    ]);
  });
});

test("each step has its branch, and a command after ! is the person's", async () => {
  const archive = await load(
    c.user('a', '<bash-input>git switch -c tax</bash-input>'),
    c.user('b', '<bash-stdout>Switched</bash-stdout>'),
    ...c.bash('c', 'make').map((line) => ({ ...line, gitBranch: 'tax' })),
    c.user('d', 'and now?', { gitBranch: 'HEAD' }),
  );
  expect(
    archive.sessions.get('claude:one')?.entries.map(({ kind, branch, byPerson }) => [kind, branch, byPerson]),
  ).toEqual([
    ['command', 'main', true],
    ['command', 'tax', false],
    ['usage', 'tax', false],
    ['prompt', null, false],
  ]);
});

test('an image without words is a prompt that says so', async () => {
  const rows = await shown(c.user('a', [text('<ide_opened_file>x</ide_opened_file>'), { type: 'image' }]));
  expect(rows).toMatchObject([{ kind: 'prompt', text: '[image]', generated: false }]);
});

test("a prompt whose origin is not a person is not the person's", async () => {
  const from = (kind: string) => c.user(kind, 'run the tests', { origin: { kind } });
  expect((await shown(from('human'), from('coordinator'))).map(({ generated }) => generated)).toEqual([false, true]);
});

test('a step that the line calls denied was refused, whatever its text', async () => {
  const denied = { ...c.error('a', 'Use the task runner.'), toolDenialKind: 'permission-rule' };
  expect(await shown(c.call('a', 'Bash', { command: 'make' }), denied)).toMatchObject([{ status: 'refused' }]);
});

describe('a prompt that was typed during a turn', () => {
  const queue = (operation: string, content?: string) => ({
    type: 'queue-operation',
    operation,
    content,
    timestamp: c.at(1),
  });
  const start = (version = '2.1.30') => c.user('ask', 'start', { version });
  const taken = [queue('enqueue', 'add a test'), queue('remove')];
  const texts = async (...lines: c.Line[]) => (await shown(...lines)).map((row) => row.text);

  test('is read from the queue, unless it was taken back or began a turn of its own', async () => {
    expect(
      await texts(
        start(),
        queue('enqueue', 'never mind'),
        queue('popAll', 'never mind'),
        queue('enqueue', 'commit'),
        queue('dequeue'),
        c.user('next', 'commit'),
        queue('enqueue', '/exit'),
        queue('enqueue', '<task-notification>ended</task-notification>'),
        ...taken,
      ),
    ).toEqual(['start', 'commit', 'add a test']);
  });

  test('counts once where an attachment has it too, even if the log was read between the two', async () => {
    const attached = { type: 'attachment', uuid: 'q', attachment: { type: 'queued_command', prompt: 'add a test' } };
    const archive = await loadStates(claude, store(start(), ...taken), store(start(), ...taken, attached));
    expect(archive.texts).toEqual(['start', 'add a test']);
    expect(await texts(start(), ...taken.toSpliced(1, 0, attached))).toEqual(['start', 'add a test']);
  });

  test('was never sent if a version that logs attachments has none', async () => {
    expect(await texts(start('2.1.200'), ...taken)).toEqual(['start']);
  });
});

describe("the program's markup", () => {
  test('is cut from an error of the API, unless that holds no message', async () => {
    const failed = (uuid: string, body: string) =>
      c.answer(uuid, `API Error: 529 ${body}`, { model: '<synthetic>' }, { isApiErrorMessage: true });
    const rows = await shown(failed('a', '{"error":{"message":"Overloaded"}}'), failed('b', '{"err'));
    expect(rows.map((row) => row.text)).toEqual(['API Error: 529 Overloaded', 'API Error: 529 {"err']);
  });

  test('is cut from the preview of an output whose file is gone', async () => {
    const preview =
      '<persisted-output>\nOutput too large (40KB). Full output saved to: /x\n\nPreview (first 2KB):\nstart\n...\n</persisted-output>';
    expect(
      await shown(
        c.call('a', 'Grep', {}),
        c.result('a', preview),
        c.call('b', 'Bash', { command: 'make' }),
        c.error('b', `Exit code 2\n${preview}`),
      ),
    ).toMatchObject([
      { output: 'start\n...', truncated: true },
      { output: 'start\n...', truncated: true, exitCode: 2 },
    ]);
  });

  test.each([
    ['<status>running</status>', 'running'],
    ['<status>failed</status>\n<error>no shell</error>', 'failed\nno shell'],
    [
      '<status>failed</status>\n<exit_code>1</exit_code>\n<output>\n<error>a</error>\n</output>',
      'failed, exit code 1\n<error>a</error>',
    ],
  ])("is cut from a task's news: %j", async (news, output) => {
    const told = `<retrieval_status>success</retrieval_status>\n<task_id>b7</task_id>\n${news}`;
    expect(await shown(c.call('a', 'TaskOutput', { task_id: 'b7' }), c.result('a', told))).toMatchObject([{ output }]);
  });
});

test('thinking that is written in front of an answer is a thought', async () => {
  const rows = await shown(
    c.answer('a', '<thinking>\nThe rate is off.\n</thinking>\n\nI will mend the rate.'),
    c.answer('b', '<thinking>Only this.</thinking>'),
    c.answer('c', 'Use <thinking>tags</thinking>.'),
  );
  expect(rows.map((row) => [row.kind, row.text])).toEqual([
    ['thought', 'The rate is off.'],
    ['answer', 'I will mend the rate.'],
    ['thought', 'Only this.'],
    ['answer', 'Use <thinking>tags</thinking>.'],
  ]);
});

test('a hook that stops a prompt is a failure, and a question about one is a prompt', async () => {
  const notice = 'Operation stopped by hook: the cart is locked';
  const rows = await shown(c.user('a', 'fix it'), c.user('b', notice), c.user('c', `${notice}\nwhy?`));
  expect(rows.map((row) => [row.kind, row.text])).toEqual([
    ['prompt', 'fix it'],
    ['failure', notice],
    ['prompt', `${notice}\nwhy?`],
  ]);
});

test('a plan that is declined only to be handed to a cleared context is not refused', async () => {
  const declined = (id: string) => [
    c.call(id, 'ExitPlanMode', { plan: `# ${id}` }),
    c.error(id, "The user doesn't want to proceed with this tool use."),
    c.user(`stop-${id}`, '[Request interrupted by user for tool use]'),
  ];
  const handed = (id: string) => c.user(`go-${id}`, `Implement the following plan:\n\n# ${id}`);
  const rows = await shown(...declined('a'), c.answer('x', 'Then not.'), handed('z'), ...declined('b'), handed('b'));
  expect(rows.filter(({ kind }) => kind === 'plan').map((row) => [row.text, row.status])).toEqual([
    ['# a', 'refused'],
    ['# b', null],
  ]);
});
