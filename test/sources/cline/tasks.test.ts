import { expect, test } from 'vitest';
import * as c from '../../../fixtures/cline-store.js';
import { cline } from '../../../sources/cline/source.js';
import { MemoryArchive } from '../../support/memory-archive.js';
import { loadStates, ScratchStore } from '../../support/scratch-store.js';

const read = (entries, told) => loadStates(cline, c.task(entries, told));
const request = (tokensIn, rest) =>
  c.say('api_req_started', { request: 'a copy', tokensIn, tokensOut: 1, cacheReads: 60 }, rest);
const after = (conversationHistoryIndex) => ({ conversationHistoryIndex });
const inputs = (archive) => archive.rows.flatMap(({ usage }) => usage?.inputTokens ?? []);

test('the conversation, with entries that stay partial or share a time', async () => {
  const archive = await read([
    c.say('text', 'fix it'),
    c.say('checkpoint_created', ''),
    c.say('reasoning', 'hmm', { ts: c.T0 }),
    c.say('text', 'so', { partial: true, ts: c.T0 }),
    c.ask('followup', { question: 'Which?', options: ['A'], selected: 'A' }),
    c.say('user_feedback', 'A'),
    c.say('task_progress', '- [ ] fix'),
    c.ask('plan_mode_respond', { response: 'A plan.' }),
    c.say('user_feedback', 'go on'),
    c.ask('api_req_failed', { message: 'No credit.' }),
    c.say('tool', { tool: 'summarizeTask', content: 'so far' }),
    c.say('completion_result', 'Done.HAS_CHANGES'),
    c.ask('completion_result', ''),
  ]);
  expect(archive.select('kind', 'text').map((row) => row.join(': '))).toEqual([
    'prompt: fix it',
    'thought: hmm',
    'answer: so',
    'question: Which?',
    'reply: A',
    'plan: - [ ] fix',
    'answer: A plan.',
    'prompt: go on',
    'failure: No credit.',
    'compaction: so far',
    'result: Done.',
  ]);
});

test("a command's output is in the entries after it, and its outcome in the model's history", async () => {
  const told = (command, text) => `[execute_command for '${command}'] Result:\n${text}`;
  const archive = await read(
    [
      c.ask('command', 'aREQ_APP', after(0)),
      c.ask('command_output', 'one'),
      c.say('command_output', 'two'),
      c.say('command', 'b', after(1)),
      c.say('command', 'c', after(2)),
      c.ask('command', 'd', after(4)),
      c.ask('command', 'e', after(6)),
    ],
    [
      '<task>x</task>',
      `${told('b', 'Command executed successfully (exit code 0).')}\n${told('a', 'Command failed with exit code 2.')}`,
      told('c', 'Command executed.\nOutput:\nCommand failed with exit code 9.'),
      told('d', 'The user denied this operation.'),
    ],
  );
  expect(archive.select('kind', 'text', 'output', 'exitCode', 'status')).toEqual([
    ['command', 'a', 'one\ntwo', 2, 'failed'],
    ['command', 'b', null, 0, 'completed'],
    ['command', 'c', null, null, null],
    ['command', 'd', 'The user denied this operation.', null, 'refused'],
    ['command', 'e', null, null, 'running'],
  ]);
});

test('files that were read and changed, and edits that failed or still wait', async () => {
  const edited = (rest) => ({ tool: 'editedExistingFile', path: 'a', ...rest });
  const block = '------- SEARCH\nx\n=======\ny\nz\n+++++++ REPLACE\n';
  const archive = await read([
    c.say('tool', { tool: 'readFile', path: 'a', content: '/src/shop/a' }),
    c.say('tool', { tool: 'newFileCreated', path: 'a', content: 'x\n' }),
    c.say('tool', edited({ content: block + block })),
    c.say('tool', edited({ diff: '<<<<<<< SEARCH\nx\n=======\n>>>>>>> REPLACE' })),
    c.say('tool', edited({ content: '*** Update File: a\n@@\n-x\n+y' })),
    c.say('tool', edited({ content: 'the\nwhole\nfile\n' })),
    c.say('tool', { tool: 'fileDeleted', path: 'a' }),
    c.say('tool', edited({ content: block })),
    c.say('diff_error', 'a'),
    c.ask('tool', edited({ content: block })),
  ]);
  expect(archive.select('kind', 'tool', 'status', 'linesAdded', 'linesRemoved')).toEqual([
    ['file_view', null, 'completed', null, null],
    ['edit', 'create', 'completed', 1, 0],
    ['edit', 'modify', 'completed', 4, 2],
    ['edit', 'modify', 'completed', 0, 1],
    ['edit', 'modify', 'completed', 1, 1],
    ['edit', 'modify', 'completed', 3, 0],
    ['edit', 'delete', 'completed', null, null],
    ['tool', 'editedExistingFile', 'failed', null, null],
    ['tool', 'editedExistingFile', 'running', null, null],
  ]);
});

test('an MCP call has its response, unless it is our own recall', async () => {
  const calls = ['depot', 'deja'].flatMap((name) => [
    c.ask('use_mcp_server', { serverName: name, toolName: name, arguments: '{"q":1}' }),
    c.say('mcp_server_response', 'found'),
  ]);
  expect((await read(calls)).select('tool', 'text', 'output')).toEqual([
    ['depot__depot', '{"q":1}', 'found'],
    ['deja__deja', '{"q":1}', null],
  ]);
});

test('input leaves out the cache already, except from an OpenAI-compatible provider', async () => {
  const unfinished = c.say('api_req_started', { request: 'x' });
  const archive = await read([
    request(100),
    request(100, { modelInfo: { providerId: 'openai' } }),
    c.say('subagent_usage', { tokensIn: 7 }),
    unfinished,
  ]);
  expect(inputs(archive)).toEqual([100, 40, 7]);
});

test.each([
  ['xai', 100, 40],
  ['openai-codex', 100, 40],
  ['litellm', 100, 40],
  ['litellm', 10, 10],
  ['openai-native', 100, 100],
  ['openrouter', 100, 100],
])('from %s, an input of %i beside 60 from the cache is %i', async (seller, logged, inputTokens) => {
  const { rows } = await read([request(logged, { modelInfo: { providerId: seller } })]);
  expect(rows).toMatchObject([{ usage: { inputTokens, seller, calls: 1 } }]);
});

test('a sum does not pass for one call', async () => {
  const { rows } = await read([c.say('subagent_usage', { tokensIn: 7 }), c.say('deleted_api_reqs', { tokensIn: 9 })]);
  expect(rows.map(({ usage }) => usage?.calls)).toEqual([0, 0]);
});

test('the sum of the calls that a restore removed counts only if they were not archived', async () => {
  const later = (entry, n) => ({ ...entry, ts: c.T0 + 1e6 + n });
  const whole = c.task([request(1), request(10), request(20)]);
  const restored = c.task([request(1), ...[c.say('deleted_api_reqs', { tokensIn: 30 }), request(100)].map(later)]);
  expect(inputs(await loadStates(cline, restored))).toEqual([1, 30, 100]);
  expect(inputs(await loadStates(cline, whole, restored, restored))).toEqual([1, 10, 20, 100]);
});

test("the project comes from the index, else from the model's history", async () => {
  const files = c.task(
    [c.say('task', 'go')],
    ['<environment_details>\n# Current Working Directory (/src/a (old)) Files\n'],
  );
  const about = async (index) =>
    (await loadStates(cline, { ...files, 'state/taskHistory.json': index })).about(`cline:${c.TASK}`);
  expect(await about('[{"id":')).toMatchObject({ projectDir: '/src/a (old)' });
  const row = { id: c.TASK, task: 'Go', cwdOnTaskInitialization: '/src/b' };
  expect(await about(JSON.stringify([row]))).toMatchObject({ projectDir: '/src/b', title: 'Go' });
});

test('a task that was resumed as a session is one history', async () => {
  const converted = [c.user('old'), c.answered('converted', { metrics: { inputTokens: 5 } })];
  const archive = await loadStates(cline, {
    ...c.task([c.say('task', 'old'), request(5)]),
    ...c.session(
      [...converted, c.user('Warning: this is a legacy conversation, so take care.'), c.asked('new')],
      {},
      c.TASK,
    ),
  });
  expect([archive.sessions.size, archive.texts, inputs(archive)]).toEqual([1, ['old', null, 'new'], [5]]);
});

test('a command reopens a task only once it has become a session', () => {
  const resume = (...stores) => cline.resume({ nativeId: '1', units: stores.map((store) => `/data/${store}/1`) });
  expect([resume('tasks'), resume('tasks', 'sessions')]).toEqual([undefined, { words: ['cline', '--id', '1'] }]);
});

test.each([
  ['Command executed.', null],
  ['Command execution timed out after 30 seconds.', null],
  ['Command is running in the background.', null],
  ['Command was cancelled by the user.', 'cancelled'],
  ['Command terminated by signal SIGKILL.', 'failed'],
  ['Command execution blocked by CLINE_COMMAND_PERMISSIONS: no', 'refused'],
])('a command of which the model was told "%s" has the status %s', async (text, status) => {
  const archive = await read(
    [c.say('command', 'a', after(0)), request(1)],
    ['go', `[execute_command for 'a'] Result:\n${text}`],
  );
  expect(archive.rows[0]).toMatchObject({ status, exitCode: null });
});

test('what the person types when refusing a call is a reply, and their next words are a prompt', async () => {
  const archive = await read(
    [
      c.ask('command', 'rm a', after(0)),
      c.say('user_feedback', 'keep it'),
      request(1),
      c.say('user_feedback', '', { images: ['data:'] }),
    ],
    ['go', "[execute_command for 'rm a'] Result:\nThe user denied this operation."],
  );
  expect(archive.select('kind', 'text')).toEqual([
    ['command', 'rm a'],
    ['reply', 'keep it'],
    ['usage', null],
    ['prompt', '[image]'],
  ]);
});

test('a checklist is kept when it changes', async () => {
  const lists = ['- [ ] a', '- [ ] a\n', '- [x] a', '- [x] a', '- [ ] a'];
  expect((await read(lists.map((list) => c.say('task_progress', list)))).texts).toEqual([
    '- [ ] a',
    '- [x] a',
    '- [ ] a',
  ]);
});

test('summaries, browsing and what sub-agents found are kept', async () => {
  const archive = await read([
    c.ask('condense', 'so far'),
    c.say('browser_action_launch', 'http://localhost'),
    c.say('subagent', { items: [{ prompt: 'count', status: 'completed', result: 'three' }] }),
  ]);
  expect(archive.select('kind', 'text', 'output')).toEqual([
    ['compaction', 'so far', null],
    ['tool', 'http://localhost', null],
    ['tool', 'count', 'three'],
  ]);
});

test('bookkeeping is not of an unknown kind', async () => {
  const store = new ScratchStore(cline);
  const names = ['auto_approval_max_req_reached', 'mistake_limit_reached', 'conditional_rules_applied', 'teleport'];
  store.write(c.task(names.map((name) => c.say(name, ''))));
  const { unknownKinds } = await new MemoryArchive().run(cline, [store.root]);
  expect([...unknownKinds.keys()]).toEqual(['teleport']);
});

test('a repeat of the checklist that is already archived leaves the archive', async () => {
  const task = (second: string) => c.task([c.say('task_progress', '- [ ] a'), c.say('task_progress', second)]);
  expect((await loadStates(cline, task('- [ ] other'), task('- [ ] a'))).texts).toEqual(['- [ ] a']);
});
