// What each record of a rollout becomes.
import { describe, expect, test } from 'vitest';
import * as c from '../../../fixtures/codex-log.js';
import { jsonl } from '../../../fixtures/stores.js';
import { codex } from '../../../sources/codex/source.js';
import { loadStates, ScratchStore } from '../../support/scratch-store.js';

const file = (...lines) => ({
  [c.fileOf(c.ROOT)]: c.rollout([c.meta(c.ROOT), ...c.turn(c.uuid(101)), ...lines.flat()]),
});
const read = (...lines) => loadStates(codex, file(...lines));
const PATCH = '*** Begin Patch\n*** Update File: a.js\n@@\n-old\n+new\n*** End Patch\n';
const APPLIED = JSON.stringify({ output: 'Success.', metadata: { exit_code: 0 } });

describe('messages', () => {
  test('come from events, and never from what was injected or repeated', async () => {
    const archive = await read(
      c.message('developer', 'rules'),
      c.message('user', '# AGENTS.md instructions for /src/shop', '<environment_context>…</environment_context>'),
      c.asked('fix it'),
      c.event('agent_reasoning', { text: 'hmm' }),
      c.response('reasoning', { summary: [{ text: 'hmm' }], encrypted_content: 'gAAAA' }),
      c.answered('done'),
      c.answered('done'),
      c.item('Plan', { text: '1. rest' }),
      c.event('task_complete', { last_agent_message: 'done' }),
    );
    expect(archive.select('kind', 'text')).toEqual([
      ['prompt', 'fix it'],
      ['thought', 'hmm'],
      ['answer', 'done'],
      ['answer', 'done'],
      ['plan', '1. rest'],
    ]);
  });

  test("an editor's open files are no part of the prompt, and an IDE's attachment is its own entry", async () => {
    const archive = await read(
      c.userItem('# Context from my IDE setup:\n\n## Open tabs:\n- a.js\n\n## My request for Codex:\nrename it'),
      c.userItem('see [@a.js](file:///src/shop/a.js)\n<context ref="file:///src/shop/a.js">\nlet a;\n</context>'),
    );
    expect(archive.select('kind', 'text', 'path')).toEqual([
      ['prompt', 'rename it', null],
      ['prompt', 'see [@a.js](file:///src/shop/a.js)', null],
      ['attachment', 'let a;', 'a.js'],
    ]);
  });

  const FILES = '\n# Files mentioned by the user:\n\n## my plan.pdf: /src/shop/my plan.pdf\n\n';
  const NOTES = JSON.stringify([{ text: 'an old answer', annotation: 'too vague' }, { text: 'more' }]);
  test.each([
    [`${FILES}## My request:\nsum it up`, ['sum it up']],
    [`${FILES}## My request for Codex:\n`, ['[attachment: my plan.pdf]']],
    ['<in-app-browser-context source="ui">\nurl\n</in-app-browser-context>\n## My request:\nclick', ['click']],
    [
      '# Diff comments:\n\n## User Comment 1\nFile: a.js\nComment:\nname it\n\n## User Comment 2\nComment:\ndrop it\n\n## My request:\n',
      ['name it\ndrop it'],
    ],
    [
      `# Response annotations:\nSelected.\n<response-annotations>\n${NOTES}\n</response-annotations>\n\n## My request:\nagain`,
      ['too vague\nagain'],
    ],
    ['The shop is slow.\n\n## My request:\nprofile it', ['The shop is slow.\n\n## My request:\nprofile it']],
    ['## My request:\nprofile it', ['## My request:\nprofile it']],
  ])("of %j, the person's words are %j", async (message, kept) => {
    expect((await read(c.asked(message))).texts).toEqual(kept);
  });

  test('a prompt that is only an image says so, and starts a turn', async () => {
    const archive = await read(
      c.event('user_message', { message: '', local_images: ['/tmp/a.png'] }),
      c.turn(c.uuid(102)),
      c.item('UserMessage', { content: [{ type: 'image', image_url: 'data:image/png;base64,AAAA' }] }),
    );
    expect(archive.select('text', 'turn')).toEqual([
      ['[image]', 1],
      ['[image]', 2],
    ]);
  });

  test("a step has the thread's branch, as last noted", async () => {
    const on = (branch) => c.meta(c.ROOT, { git: { branch } });
    const lines = [on('main'), ...c.asked('one'), on('vat'), ...c.asked('two')];
    const archive = await loadStates(codex, { [c.fileOf(c.ROOT)]: c.rollout(lines) });
    expect(archive.select('branch').flat()).toEqual(['main', 'vat']);
  });

  test("a review's findings are prose, and JSON that a person asked for stays", async () => {
    const code_location = { absolute_file_path: '/src/shop/a.js', line_range: { start: 3, end: 4 } };
    const findings = [{ title: '[P1] Round once', body: 'Cents are lost.', code_location }];
    const json = JSON.stringify({ findings, overall_correctness: 'patch is incorrect', overall_explanation: 'Sums.' });
    const lines = [c.meta(c.ROOT, { source: { subagent: 'review' } }), ...c.answered(json)];
    expect((await loadStates(codex, { [c.fileOf(c.ROOT)]: c.rollout(lines) })).texts).toEqual([
      'patch is incorrect: Sums.\n\n[P1] Round once\n/src/shop/a.js:3-4\nCents are lost.',
    ]);
    expect((await read(c.answered(json))).texts).toEqual([json]);
  });

  test('the earliest generation has bare items, and its folder in the context', async () => {
    const bare = [
      c.message('user', '<user_instructions>rules</user_instructions>'),
      c.message('user', '<environment_context>\n<cwd>/src/old</cwd>\n</environment_context>'),
      c.message('user', 'list it'),
      c.response('reasoning', { summary: [{ text: 'hmm' }] }),
      c.call('1', 'shell', { command: ['zsh', '-lc', 'ls'] }),
      c.output('1', JSON.stringify({ output: 'a.js\n', metadata: { exit_code: 0 } })),
      c.message('assistant', 'one file'),
    ].flatMap(({ payload }) => [{ record_type: 'state' }, payload]);
    const first = { id: 'old', timestamp: new Date(c.T0).toISOString(), instructions: 'x', git: { branch: 'main' } };
    const archive = await loadStates(codex, { [c.fileOf('old', 'sessions')]: jsonl([first, ...bare]) });
    expect(archive.texts).toEqual(['list it', 'hmm', 'ls', 'one file']);
    expect(archive.about('codex:old')).toMatchObject({ projectDir: '/src/old', gitBranch: 'main', startedAt: c.T0 });
  });

  test('a compaction is its summary, and a failure is its reason', async () => {
    const preamble = 'Another language model started to solve this problem and so on:\n';
    const refusal = JSON.stringify({ error: { type: 'invalid_request_error', message: 'Too long.' } });
    const archive = await read(
      c.message('assistant', 'so far'),
      c.line('compacted', { message: `${preamble}so far`, replacement_history: [c.message('user', 'old').payload] }),
      c.item('ContextCompaction'),
      c.event('task_complete', { error: { message: refusal, codex_error_info: 'other' } }),
    );
    expect(archive.select('kind', 'text', 'tool')).toEqual([
      ['compaction', 'so far', null],
      ['failure', 'Too long.', 'invalid_request_error'],
    ]);
  });

  test('unknown records are counted, and an unknown item is kept', async () => {
    const store = new ScratchStore(codex);
    const archive = await store.load(
      file(c.line('novel', {}), c.line('world_state', {}), c.item('Sleep', { id: 's', ms: 5 })),
    );
    expect(archive.select('kind', 'tool', 'text')).toEqual([['tool', 'Sleep', 'ms: 5']]);
    expect([...(await archive.run(codex, [store.root], { full: true })).unknownKinds.keys()]).toEqual([
      'novel',
      'Sleep',
    ]);
  });
});

describe('commands', () => {
  const commands = async (...lines) => (await read(...lines)).select('text', 'output', 'exitCode', 'status');

  test.each([
    [
      'exec_command',
      { cmd: 'make' },
      c.exited(2, 'Process exited with code 0'),
      ['make', 'Process exited with code 0', 2, 'failed'],
    ],
    [
      'shell_command',
      { command: 'make' },
      'Exit code: 0\nWall time: 1 seconds\nOutput:\nok',
      ['make', 'ok', 0, 'completed'],
    ],
    ['shell', { command: ['rg', 'a b'] }, [{ text: APPLIED }], ["rg 'a b'", 'Success.', 0, 'completed']],
    [
      'shell',
      { command: ['pwsh.exe', '-NoProfile', '-Command', 'dir'] },
      'rejected',
      ['dir', 'rejected', null, 'refused'],
    ],
  ])('%s %j', async (tool, args, output, row) => {
    expect(await commands(c.call('1', tool, args), c.output('1', output))).toEqual([row]);
  });

  const failedFor = (reason) => `exec_command failed for \`/bin/zsh -lc make\`: ${reason}`;
  test.each([
    ['exec command rejected by user', 'refused'],
    [failedFor('CreateProcess { message: "Rejected(\\"`make` rejected: blocked by policy\\")" }'), 'refused'],
    [failedFor('CreateProcess { message: "No such file or directory (os error 2)" }'), 'refused'],
    ['failed to parse function arguments: missing field `cmd`', 'refused'],
    ['aborted by user after 2.5s', 'cancelled'],
    ['Wall time: 1 seconds\nOutput:\nbuilding', null],
    ['building', null],
  ])('one that was told %j is %s', async (told, status) => {
    const archive = await read(c.call('1', 'exec_command', { cmd: 'make' }), c.output('1', told));
    expect(archive.select('kind', 'status', 'exitCode')).toEqual([['command', status, null]]);
  });

  test.each([
    [{ status: 'declined', exit_code: -1 }, 'refused'],
    [{ status: 'failed', exit_code: -1, aggregated_output: 'execution error: Io(NotFound)' }, 'refused'],
    [{ status: 'failed', exit_code: -1, aggregated_output: 'killed' }, 'failed'],
    [{ status: 'failed', exit_code: 1, aggregated_output: 'rejected by user' }, 'failed'],
    [{ status: null, exit_code: null }, null],
  ])('the item %j is %s', async (rest, status) => {
    expect((await read(c.commandItem('1', 'make', rest))).select('status')).toEqual([[status]]);
  });

  test('one that ran until the sandbox denied it something has failed, with what it printed', async () => {
    const stream = (text) => `StreamOutput { text: ${JSON.stringify(text)}, truncated_after_lines: None }`;
    const printed = 'open "C:\\new": not permitted\n';
    const denial = `SandboxDenied { output: ExecToolCallOutput { exit_code: 2, stdout: ${stream('')}, aggregated_output: ${stream(printed)} } }`;
    for (const reason of [denial, `CreateProcess { message: ${JSON.stringify(denial)} }`]) {
      const lines = [c.call('1', 'exec_command', { cmd: 'make' }), c.output('1', failedFor(reason))];
      expect(await commands(lines)).toEqual([['make', printed, 2, 'failed']]);
    }
  });

  test.each(['cat <<E\n  one\n\nE', `echo ${'long '.repeat(60)}`, `cat <<E\n${c.exited(3, '')}E`])(
    'the echo of %j is no part of its output, in its polls neither',
    async (cmd) => {
      const echo = `Command: /bin/zsh -lc '${cmd}'\n`;
      const running = `${echo}Chunk ID: 1\nWall time: 1 seconds\nProcess running with session ID 7\nOutput:\na`;
      const start = c.call('1', 'exec_command', { cmd });
      const poll = [c.call('2', 'write_stdin', { session_id: 7 }), c.output('2', echo + c.exited(0, 'b'))];
      expect(await commands(start, c.output('1', echo + c.exited(0, 'b')))).toEqual([[cmd, 'b', 0, 'completed']]);
      expect(await commands(start, c.output('1', running), poll)).toEqual([[cmd, 'ab', 0, 'completed']]);
    },
  );

  test('one that outlives its call gets the rest from later polls', async () => {
    const running = (text) => `Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\n${text}`;
    const started = [c.call('1', 'exec_command', { cmd: 'make' }), c.output('1', running('a\n'))];
    expect(await commands(started)).toEqual([['make', 'a\n', null, 'running']]);
    expect(
      await commands(
        started,
        [c.call('2', 'write_stdin', { session_id: 7, chars: '' }), c.output('2', running('b\n'))],
        [c.call('3', 'write_stdin', { session_id: 7, chars: 'y\n' }), c.output('3', c.exited(1, 'c\n'))],
      ),
    ).toEqual([
      ['make', 'a\nb\nc\n', 1, 'failed'],
      ['y\n', null, null, 'completed'],
    ]);
  });

  test("an item is fuller than the call's output, whichever comes first, and names the files read", async () => {
    const [call, output] = c.ran('1', 'cat a.js', 0, 'cut');
    const rest = {
      cwd: 'file:///src/shop/my%20lib',
      parsed_cmd: [{ type: 'read', path: 'a.js' }],
      aggregated_output: 'whole',
    };
    const item = c.commandItem('1', 'cat a.js', rest);
    for (const order of [
      [call, item, output],
      [call, output, item],
      [item, call, output],
    ]) {
      expect((await read(order)).select('kind', 'output', 'path')).toEqual([
        ['command', 'whole', null],
        ['file_view', null, 'my lib/a.js'],
      ]);
    }
  });

  test("the person's own is one command, also where it is logged twice", async () => {
    const result = '<result>\nExit code: 1\nDuration: 1 seconds\nOutput:\nno\n</result>';
    const told = c.message('user', `<user_shell_command>\n<command>\nls\n</command>\n${result}\n</user_shell_command>`);
    const item = c.commandItem('x', 'ls', {
      source: 'user_shell',
      exit_code: 1,
      status: 'failed',
      aggregated_output: 'no file',
    });
    expect(await commands(told)).toEqual([['ls', 'no', 1, 'failed']]);
    expect(await commands(item, told)).toEqual([['ls', 'no file', 1, 'failed']]);
    for (const own of [told, item])
      expect((await read(own, c.ran('1', 'make'))).select('byPerson').flat()).toEqual([true, false]);
  });

  test('one whose end is logged before the model polls for it is not told twice', async () => {
    expect(
      await commands(
        [c.call('1', 'exec_command', { cmd: 'make' }), c.commandItem('1', 'make', { aggregated_output: 'built' })],
        c.output('1', 'Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\n'),
        [c.call('2', 'write_stdin', { session_id: 7 }), c.output('2', c.exited(0, 'built'))],
      ),
    ).toEqual([['make', 'built', 0, 'completed']]);
  });

  const SWITCHED = "Switched to a new branch 'vat'\n";
  test.each([
    ['git fetch && git switch -c vat', '/src/shop', SWITCHED, 'vat'],
    ['git status -sb', '/src/shop', '## vat...origin/vat [ahead 1]\n', 'vat'],
    ['git commit -m tax', '/src/shop', '[vat 1a2b3c4] tax\n', 'vat'],
    ['git switch -c vat', '/src/other', SWITCHED, 'main'],
    ['cd ../other && git switch -c vat', '/src/shop', SWITCHED, 'main'],
    ['cat notes', '/src/shop', SWITCHED, 'main'],
    ['git status; cat README.md', '/src/shop', '## Usage\n', 'main'],
  ])('after `%s` in %s, which printed %j, the branch is %s', async (cmd, workdir, printed, branch) => {
    for (const run of [
      [c.call('1', 'exec_command', { cmd, workdir }), c.output('1', c.exited(0, printed))],
      [c.commandItem('1', cmd, { cwd: `file://${workdir}`, aggregated_output: printed })],
    ]) {
      const lines = [c.meta(c.ROOT, { git: { branch: 'main' } }), ...run, ...c.answered('done')];
      expect((await loadStates(codex, { [c.fileOf(c.ROOT)]: c.rollout(lines) })).rows.at(-1).branch).toBe(branch);
    }
  });

  test('a call id that is used again is another command', async () => {
    expect((await read(c.ran('0', 'one'), c.ran('0', 'two'))).texts).toEqual(['one', 'two']);
  });
});

describe('edits', () => {
  test('each changed file is an exact edit', async () => {
    const changes = {
      '/src/shop/d': { type: 'delete', content: 'x\ny\n' },
      '/src/shop/c': { type: 'update', unified_diff: '', move_path: '/src/shop/moved' },
      '/src/shop/b': { type: 'update', unified_diff: '@@ -1 +1 @@\n-x\n+y\n', move_path: null },
      '/src/shop/a': { type: 'add', content: 'x\n' },
    };
    const archive = await read(
      c.customCall('1', 'apply_patch', PATCH),
      c.event('patch_apply_end', { call_id: '1', success: true, changes }),
      c.output('1', APPLIED),
    );
    expect(archive.select('tool', 'path', 'linesAdded', 'linesRemoved', 'diffFit')).toEqual([
      ['create', 'a', 1, 0, 'exact'],
      ['modify', 'b', 1, 1, 'exact'],
      ['rename', 'moved', 0, 0, 'exact'],
      ['delete', 'd', 0, 2, 'exact'],
    ]);
  });

  test.each([
    ['a.js', c.customCall('1', 'apply_patch', PATCH)],
    ['a.js', c.call('1', 'apply_patch', { input: PATCH })],
    ['lib/a.js', c.call('1', 'shell', { command: ['apply_patch', PATCH], workdir: '/src/shop/lib' })],
    ['lib/a.js', c.call('1', 'exec_command', { cmd: `cd lib && apply_patch <<'EOF'\n${PATCH}EOF` })],
  ])('without a list of changes, the patch gives a loose edit of %s', async (path, call) => {
    const archive = await read(call, c.output('1', APPLIED));
    expect(archive.select('kind', 'path', 'diff', 'diffFit')).toEqual([['edit', path, '@@\n-old\n+new\n', 'loose']]);
  });

  const changes = { '/src/shop/a.js': { type: 'add', content: 'x' } };
  test.each([
    [['tool', 'apply_patch', 'failed'], c.output('1', 'apply_patch verification failed: no such line')],
    [['tool', 'apply_patch', 'failed'], c.item('FileChange', { id: '1', status: 'failed', changes })],
    [['edit', 'modify', 'refused'], c.output('1', 'patch rejected by user')],
    [['edit', 'create', 'refused'], c.item('FileChange', { id: '1', status: 'declined', changes })],
  ])('one that was not made is %j', async (row, end) => {
    const archive = await read(c.customCall('1', 'apply_patch', PATCH), end);
    expect(archive.select('kind', 'tool', 'status')).toEqual([row]);
  });
});

describe('other tools', () => {
  const recall = (id) =>
    c.item('McpToolCall', {
      id,
      server: 'deja',
      tool: 'deja',
      arguments: { query: 'q' },
      result: { content: [{ text: 'RECALLED' }] },
    });
  const script = (id, source, items, ...texts) => [
    c.customCall(id, 'exec', source),
    ...items,
    c.output(
      id,
      texts.map((text) => ({ text })),
    ),
  ];

  test('a script is kept only if it failed or made no item, and never repeats what we recalled', async () => {
    const archive = await read(
      script('1', 'tools.exec_command()', [c.commandItem('exec-1', 'make')], 'Script completed\nOutput:\n'),
      script('2', 'text(1 + 1)', [], 'Script completed\nWall time 0 seconds\nOutput:\n', '2'),
      script(
        '3',
        'tools.mcp__deja__deja()',
        [recall('exec-2')],
        'Script failed\nOutput:\n',
        'RECALLED',
        'Script error:\nno',
      ),
    );
    expect(archive.select('tool', 'text', 'output', 'status')).toEqual([
      [null, 'make', '', 'completed'],
      ['exec', 'text(1 + 1)', '2', 'completed'],
      ['exec', 'tools.mcp__deja__deja()', 'Script error:\nno', 'failed'],
      ['mcp__deja__deja', 'query: q', null, 'completed'],
    ]);
  });

  test('a script whose command was declined is refused', async () => {
    const error =
      'Script error:\nexec_command failed for `make`: CreateProcess { message: "Rejected(\\"rejected by user\\")" }';
    const archive = await read(script('1', 'tools.exec_command()', [], 'Script failed\nOutput:\n', error));
    expect(archive.select('tool', 'status')).toEqual([['exec', 'refused']]);
  });

  test("the IDE's answer is read behind the time that it took", async () => {
    const archive = await read(
      c.call('1', 'execute_terminal_command', { command: 'make' }, { namespace: 'mcp__idea' }),
      c.output('1', 'Wall time: 0.2 seconds\nOutput:\n{"command_exit_code":2,"command_output":"no rule"}'),
    );
    expect(archive.select('kind', 'exitCode', 'output')).toEqual([['command', 2, 'no rule']]);
  });

  test('an MCP call is one entry, with or without its event', async () => {
    const invocation = { server: 'depot', tool: 'shell', arguments: { item: 'mug' } };
    const archive = await read(
      c.call('1', 'shell', { item: 'mug' }, { namespace: 'mcp__depot__' }),
      c.event('mcp_tool_call_end', { call_id: '1', invocation, result: { Err: 'closed' } }),
      c.output('1', 'closed'),
      c.call('2', 'deja', { query: 'q' }, { namespace: 'mcp__deja' }),
      c.output('2', 'RECALLED'),
    );
    expect(archive.select('tool', 'text', 'output', 'status')).toEqual([
      ['mcp__depot__shell', 'item: mug', 'closed', 'failed'],
      ['mcp__deja__deja', 'query: q', null, 'completed'],
    ]);
  });

  test("a connected app's answer is its structured part", async () => {
    const ended = (id, text, structuredContent) =>
      c.event('mcp_tool_call_end', {
        call_id: id,
        invocation: { server: 'apps', tool: 'order' },
        result: { Ok: { content: [{ type: 'text', text }], structuredContent } },
      });
    const archive = await read(
      ended('1', 'Action completed.', { number: 7 }),
      ended('2', 'Action completed.', undefined),
      ended('3', 'Order 7', { number: 7 }),
    );
    expect(archive.select('output').flat()).toEqual(['number: 7', 'Action completed.', 'Order 7']);
  });

  test.each([
    [
      'wait_agent',
      '{"status":{"a1":{"completed":"Fine.\\n\\"All\\""}}}',
      'status a1 completed: Fine.\n"All"',
      'completed',
    ],
    ['wait_agent', '{"status":{},"timed_out":true}', 'timed_out: true', 'completed'],
    ['close_agent', '{"previous_status":"running"}', 'previous_status: running', 'completed'],
    ['spawn_agent', 'collab spawn failed: too many', 'collab spawn failed: too many', 'failed'],
    ['stock', '{"status":{"mugs":2}}', '{"status":{"mugs":2}}', 'completed'],
  ])('%s answering %s gives %j', async (tool, answer, ...expected) => {
    const archive = await read(c.call('1', tool, { target: 'a1' }), c.output('1', answer));
    expect(archive.select('output', 'status')).toEqual([expected]);
  });

  test('a search names each of its queries once', async () => {
    const action = { type: 'search', query: 'mugs', queries: ['mugs', '"blue" cups'] };
    expect((await read(c.response('web_search_call', { action }))).texts).toEqual(['query: mugs\n"blue" cups']);
  });

  test.each(['', 'Warning: truncated output (original token count: 90)\n'])(
    'the note on a cut output is no part of it: %j',
    async (warning) => {
      const printed = 'one…80 tokens truncated…nine';
      const archive = await read(c.ran('1', 'cat log', 0, `${warning}Total output lines: 9\n\n${printed}`));
      expect(archive.select('output', 'truncated')).toEqual([[printed, true]]);
    },
  );

  test('plans, questions, searches, and a task that is ciphertext', async () => {
    const questions = [{ id: 'db', question: 'Which?', options: [{ label: 'A', description: 'small' }] }];
    const archive = await read(
      [c.call('1', 'update_plan', { plan: [{ step: 'fix', status: 'pending' }] }), c.output('1', 'Plan updated')],
      [c.call('2', 'request_user_input', { questions }), c.output('2', '{"answers":{"db":{"answers":["A"]}}}')],
      c.event('web_search_end', { call_id: 'ws', query: 'mugs', action: { type: 'search', query: 'mugs' } }),
      c.response('web_search_call', { action: { type: 'search', query: 'mugs' } }),
      c.call('3', 'spawn_agent', { message: `gAAAA${'x'.repeat(90)}==`, task_name: 'check' }),
      c.item('SubAgentActivity', { id: '3' }),
    );
    expect(archive.select('kind', 'text', 'output')).toEqual([
      ['plan', '- [pending] fix', null],
      ['question', 'Which?', 'A: small'],
      ['reply', 'A', null],
      ['tool', 'query: mugs', null],
      ['tool', 'task_name: check', null],
    ]);
  });
});

describe('model calls', () => {
  const calls = (archive) =>
    archive.rows.flatMap(({ usage: u }) =>
      u ? [[u.model, u.inputTokens, u.cacheReadTokens, u.cacheWriteTokens]] : [],
    );

  test('a count is a call only when the total moves, and the cache is taken out of the input', async () => {
    const archive = await read(
      c.event('token_count', { info: null }),
      [c.counted(101, 100, 60), c.counted(101, 100, 60), c.counted(101, 0, 0, 0)],
      c.turn(c.uuid(102), 'gpt-other'),
      [c.counted(101, 100, 60), c.counted(202, 100, 60)],
    );
    expect(calls(archive)).toEqual([
      ['gpt-test', 40, 60, 0],
      ['gpt-other', 40, 60, 0],
    ]);
  });

  test("a count before its turn's context has that turn's model, and one in a turn without any keeps the last", async () => {
    const [started, context] = c.turn(c.uuid(103), 'gpt-other');
    const compacting = [c.event('task_started', { turn_id: c.uuid(102) }), c.counted(11, 10)];
    expect(calls(await read(compacting, started, c.counted(32, 20), context, c.counted(63, 30)))).toEqual([
      ['gpt-test', 10, 0, 0],
      ['gpt-other', 20, 0, 0],
      ['gpt-other', 30, 0, 0],
    ]);
  });

  test('each is one call, with the seller and the speed that were set at the time', async () => {
    const set = (thread_settings) => c.event('thread_settings_applied', { thread_settings });
    const lines = [
      [c.meta(c.ROOT, { model_provider: 'openai' }), ...c.turn(c.uuid(101)), c.counted(11, 10)],
      [set({ service_tier: 'priority' }), c.counted(22, 10), set({ model_provider_id: 'ollama' }), c.counted(33, 10)],
    ];
    const { rows } = await loadStates(codex, { [c.fileOf(c.ROOT)]: c.rollout(lines.flat()) });
    expect(rows.map(({ usage }) => [usage.calls, usage.seller, usage.speed])).toEqual([
      [1, 'openai', null],
      [1, 'openai', 'fast'],
      [1, 'ollama', null],
    ]);
  });

  test('from the first usage record on, counts are left out', async () => {
    const usage = { input_tokens: 100, cached_input_tokens: 60, cache_write_input_tokens: 30, output_tokens: 1 };
    expect(calls(await read(c.counted(11, 10), c.usageRecord('r', usage), c.counted(112, 100, 60)))).toEqual([
      ['gpt-test', 10, 0, 0],
      ['gpt-new', 10, 60, 30],
    ]);
  });

  test("a file that points back to its history does not count that history's last call", async () => {
    const lines = [
      c.meta(c.ROOT, { history_base: { thread_id: 'x' } }),
      c.counted(50, 20),
      ...c.answered('hi'),
      c.counted(81, 30),
    ];
    expect(calls(await loadStates(codex, { [c.fileOf(c.ROOT)]: c.rollout(lines) }))).toEqual([[null, 30, 0, 0]]);
  });
});
