import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as o from '../../../fixtures/opencode-store.js';
import { opencode } from '../../../sources/opencode/source.js';
import type { Row } from '../../support/memory-archive.js';
import { loadStates } from '../../support/scratch-store.js';

type Part = Record<string, unknown>;

const load = (generation: 'v1' | 'v2', messages: o.Message[]) =>
  loadStates(opencode, { 'opencode.db': o.database({ [generation]: [{ id: 'one', messages }] }) });
const rowsOf = async (parts: Part[], ...fields: (keyof Row)[]) =>
  (await load('v1', [o.reply(parts)])).select(...fields);
const diff = (body: string) => `Index: a\n===\n--- a\n+++ a\n@@ -1,2 +1,2 @@\n${body}`;

describe('messages', () => {
  test('a prompt is what the person typed, and a file from the IDE is an attachment', async () => {
    const parts = [
      o.text('[/not] a file'),
      o.text('reminder', { synthetic: true }),
      o.text('hidden', { ignored: true }),
      { type: 'file', url: `data:image/png;base64,${'A'.repeat(70_000)}` },
      o.text('[/src/shop/a.ts] let a;'),
      o.text('[x] done'),
    ];
    const archive = await load('v1', [
      { role: 'user', parts, summary: { diffs: ['x'.repeat(70_000)] } },
      { role: 'user', parts: [o.text('nudge', { synthetic: true })] },
      o.reply([{ type: 'step-start' }, { type: 'reasoning', text: 'hm' }, o.text(' '), o.text('so')]),
    ]);
    expect(archive.select('kind', 'text', 'path')).toEqual([
      ['prompt', '[/not] a file\n[x] done', null],
      ['attachment', 'let a;', 'a.ts'],
      ['thought', 'hm', null],
      ['answer', 'so', null],
    ]);
  });

  test('a summary is a compaction, and the prompt that is sent again after it was not typed', async () => {
    const compacted = (auto: boolean) => [
      { role: 'user', parts: [{ type: 'compaction', auto }] },
      o.say('so far', { summary: true }),
    ];
    const archive = await load('v1', [o.ask('go'), ...compacted(true), o.ask('go'), ...compacted(false), o.ask('go')]);
    expect(archive.select('kind', 'text', 'summary', 'generated')).toEqual([
      ['prompt', 'go', null, false],
      ['compaction', 'so far', 'auto', false],
      ['prompt', 'go', null, true],
      ['compaction', 'so far', 'manual', false],
      ['prompt', 'go', null, false],
    ]);
  });

  test('a failure keeps its message only, and an interrupt is none', async () => {
    const error = { name: 'APIError', data: { message: 'no credit', responseHeaders: { cookie: 'private' } } };
    const archive = await load('v1', [
      o.reply([], { error, tokens: o.tokens(0, 0) }),
      o.reply([], { error: { name: 'MessageAbortedError' } }),
    ]);
    expect(archive.select('kind', 'text', 'tool')).toEqual([['failure', 'no credit', 'APIError']]);
    expect(JSON.stringify(archive.rows)).not.toContain('private');
  });

  test('2.x has messages for compactions and for commands that the person ran', async () => {
    const error = { type: 'provider.auth', message: 'no key' };
    const archive = await load('v2', [
      { role: 'shell', command: 'ls x', exit: 2, output: { output: 'no x' } },
      { role: 'compaction', status: 'running', summary: 'so' },
      { role: 'compaction', status: 'completed', summary: 'so far', tokens: o.tokens(1, 1) },
      { role: 'system', text: 'noise' },
      o.reply([], { error }),
      { role: 'idle', error },
    ]);
    expect(archive.select('kind', 'text', 'status', 'output')).toEqual([
      ['command', 'ls x', 'failed', 'no x'],
      ['compaction', 'so far', null, null],
      ['usage', null, null, null],
      ['failure', 'no key', 'failed', null],
    ]);
  });
});

describe('tools', () => {
  test('a command has failed by its code, whatever the status of the call', async () => {
    const input = { command: 'make' };
    const calls = [
      o.tool('bash', input, 'ok', { exit: 0 }),
      o.tool('bash', input, 'no', { exit: 2 }),
      o.tool('bash', input, 'slow', { exit: null }),
      o.tool('bash', input, 'by the person'),
      o.tool('bash', input, '', {}, { status: 'error', error: 'refused' }),
      o.tool('bash', input, '', { output: 'so far' }, { status: 'running', output: undefined }),
      o.tool2('shell', input, ['no', 'Exited with code 1'], { exit: 1 }),
      o.tool2('shell', input, ['Exited with code 1'], { exit: 0 }),
      o.tool2('shell', input, ['slow'], { timeout: true }),
      o.tool2('shell', input, ['started'], { status: 'running' }),
    ];
    expect(await rowsOf(calls, 'status', 'exitCode', 'output')).toEqual([
      ['completed', 0, 'ok'],
      ['failed', 2, 'no'],
      ['failed', null, 'slow'],
      ['completed', null, 'by the person'],
      ['failed', null, 'refused'],
      ['running', null, 'so far'],
      ['failed', 1, 'no'],
      ['completed', 0, 'Exited with code 1'],
      ['failed', null, 'slow'],
      ['running', null, 'started'],
    ]);
  });

  test('a diff is exact only if it cannot have lost its indentation', async () => {
    const [path, indented] = ['/src/shop/a', diff('-  a\n+  b\n')];
    const calls = [
      o.tool('edit', { filePath: path }, '', { diff: diff(' top\n-  a\n+  b\n') }),
      o.tool('edit', { filePath: path }, '', { diff: indented }),
      o.tool2('edit', { path }, [], { files: [{ file: 'a', patch: indented }] }),
      o.tool('edit', { filePath: path }, '', { diff: indented, filediff: { before: 'a\r\n', after: 'b\r\n' } }),
      o.tool('edit', { filePath: path, oldString: 'a', newString: 'b' }),
      o.tool('edit', { filePath: path, oldString: '', newString: 'b\n' }),
      o.tool('write', { filePath: path, content: 'b\n' }, '', { exists: false }),
      o.tool2('write', { path, content: 'b\n' }, ['Created file successfully: a']),
      o.tool('write', { filePath: path, content: 'b\n' }, '', { exists: true }),
      o.tool('write', { filePath: path, content: 'b\n' }, '', { exists: true, diff: diff('-a\n+b\n') }),
    ];
    expect(await rowsOf(calls, 'tool', 'diffFit', 'linesAdded', 'linesRemoved')).toEqual([
      ['modify', 'exact', 1, 1],
      ['modify', 'loose', 1, 1],
      ['modify', 'exact', 1, 1],
      ['modify', 'crlf', 1, 1],
      ['modify', 'loose', 1, 1],
      ['create', 'exact', 1, 0],
      ['create', 'exact', 1, 0],
      ['create', 'exact', 1, 0],
      ['modify', 'loose', 1, 0],
      ['modify', 'exact', 1, 1],
    ]);
  });

  test('a patch is an edit for each file', async () => {
    const files = [
      { filePath: '/src/shop/a', type: 'move', movePath: '/src/shop/b', diff: diff('-a\n+b\n') },
      { file: 'c', status: 'deleted', patch: diff('-c\n') },
    ];
    const patchText = '*** Begin Patch\n*** Add File: d\n+d\n*** End Patch';
    const calls = [o.tool('apply_patch', { patchText }, '', { files }), o.tool2('patch', { patchText })];
    expect(await rowsOf(calls, 'tool', 'path', 'linesAdded', 'linesRemoved')).toEqual([
      ['rename', 'b', 1, 1],
      ['delete', 'c', 0, 1],
      ['create', 'd', 1, 0],
    ]);
  });

  test('views, plans and questions; a call that failed or is unfinished is only a tool', async () => {
    const calls = [
      o.tool('read', { filePath: '/src/shop/a', offset: 3, limit: 2 }, 'the whole file'),
      o.tool('todowrite', { todos: [{ content: 'test', status: 'in_progress' }] }),
      o.tool('question', { questions: [{ question: 'Which?', options: [{ label: 'A' }] }] }, '', { answers: [['A']] }),
      o.tool('read', {}, '', {}, { status: 'error', error: 'gone' }),
      o.tool('invalid', {}),
      o.tool2('edit', '{"pa', [], {}, { status: 'streaming' }),
    ];
    expect(await rowsOf(calls, 'kind', 'status', 'text', 'summary', 'output')).toEqual([
      ['file_view', 'completed', null, 'lines 3-4', null],
      ['plan', null, '- [running] test', null, null],
      ['question', 'completed', 'Which?', null, 'A'],
      ['reply', null, 'A', 'Which?', null],
      ['tool', 'failed', null, null, 'gone'],
      ['tool', 'failed', null, null, null],
      ['tool', 'running', '{"pa', null, null],
    ]);
  });

  test('what our own MCP tool answered is dropped, also from a script', async () => {
    const script = (...tools: string[]) =>
      o.tool2('execute', {}, ['said'], { toolCalls: tools.map((tool) => ({ tool })) });
    const calls = [o.tool('deja_deja', {}, 'said'), script('depot.stock'), script('depot.stock', 'deja.deja')];
    expect(await rowsOf(calls, 'tool', 'output')).toEqual([
      ['deja_deja', null],
      ['depot.stock', 'said'],
      ['deja.deja, depot.stock', null],
    ]);
  });
});

describe('model calls', () => {
  const counts = { input: 100, output: 20, reasoning: 5, cache: { read: 60, write: 0 } };

  test.each([
    ['a database', 'v1', '1.19.5', {}, [100, 25]],
    ['a total that has reasoning apart', 'v1', '1.19.5', { total: 185 }, [100, 25]],
    ['a total that has it inside', 'v1', '1.19.5', { total: 180 }, [100, 20]],
    ['the tree', 'tree', '1.1.65', {}, [100, 20]],
    ['a copy from the tree', 'v1', '1.1.65', {}, [100, 20]],
    ['a version that had the cache inside the input', 'tree', '1.0.9', {}, [40, 20]],
    ['a preview', 'v1', '0.0.0-dev-1', {}, [100, 25]],
  ])('count reasoning and the cache once, for %s', async (_, place, version, more, expected) => {
    const session = { id: 'one', version, messages: [o.reply([o.finish({ ...counts, ...more })])] };
    const files = place === 'tree' ? o.tree(session) : { 'opencode.db': o.database({ v1: [session] }) };
    const { rows } = await loadStates(opencode, files);
    expect(rows.map(({ usage }) => [usage?.inputTokens, usage?.outputTokens])).toEqual([expected]);
  });

  test("are a message's steps, and the message itself only if it has none", async () => {
    const steps = [o.finish(o.tokens(1, 1), 0.5), o.finish(o.tokens(2, 1))];
    const { rows } = await load('v1', [
      o.reply(steps, { tokens: o.tokens(2, 1), cost: 9 }),
      o.reply([], { tokens: o.tokens(3, 1), cost: 0.25 }),
    ]);
    expect(rows.map(({ usage }) => [usage?.model, usage?.inputTokens, usage?.costUsd])).toEqual([
      ['m', 1, 0.5],
      ['m', 2, null],
      ['m', 3, 0.25],
    ]);
  });
});

test('any value in any field never stops the reader', async () => {
  const files = [{ filePath: 'a', type: 'add', movePath: 'b', patch: '@@\n+a' }];
  const input = { command: 'a', filePath: 'a', oldString: '', edits: [{}], questions: [{}], todos: [{}], code: 'a' };
  const metadata = { exit: 1, files, filediff: { before: 'a' }, answers: [['a']], toolCalls: [{ tool: 'a' }] };
  const names = ['bash', 'edit', 'multiedit', 'write', 'patch', 'read', 'question', 'todowrite', 'execute', 'task'];
  const parts = [o.text('a', { time: { start: 1 } }), ...names.map((name) => o.tool(name, input, 'a', metadata))];
  const whole = JSON.stringify({
    parts: [...parts, o.finish(o.tokens(1, 1, { cache: { read: 1 } }))],
    data: {
      error: { name: 'a', data: {} },
      tokens: o.tokens(1, 1),
      summary: false,
      text: 'a',
      exit: 1,
      status: 'completed',
    },
  });
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(undefined, '', [null], { toString: 1 }, 1e300));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(330), value), { minLength: 5, maxLength: 40 }), async (changes) => {
      const replacements = new Map(changes);
      let field = 0;
      const mangled = JSON.parse(whole, (key, old) =>
        !['', 'parts', 'data'].includes(key) && replacements.has(field++) ? replacements.get(field - 1) : old,
      );
      const parts = Array.from(mangled.parts as Part[], (part) => part ?? {});
      const messages = ['user', 'assistant', 'shell', 'compaction'].map((role) => ({ ...mangled.data, role, parts }));
      const { rows } = await load('v1', messages);
      expect(new Set(rows.map((row) => row.key)).size).toBe(rows.length);
    }),
    { numRuns: Number(process.env.PROPERTY_RUNS ?? 60) },
  );
});

describe('who did it', () => {
  test("a command after `!` is the person's, in both generations", async () => {
    const bash = o.reply([o.tool('bash', { command: 'ls' })]);
    const announced = {
      role: 'user',
      parts: [o.text('The following tool was executed by the user', { synthetic: true })],
    };
    expect((await load('v1', [announced, bash, bash])).select('byPerson')).toEqual([[true], [false]]);
    expect((await load('v2', [{ role: 'shell', command: 'ls', exit: 0 }])).select('byPerson')).toEqual([[true]]);
  });

  test('a prompt that is only an image says so, however large that is', async () => {
    const image = { type: 'file', mime: 'image/png', url: 'A'.repeat(70_000) };
    expect((await load('v1', [{ role: 'user', parts: [image] }])).texts).toEqual(['[image]']);
    expect((await load('v2', [o.ask('', { files: [image] })])).texts).toEqual(['[image]']);
  });

  test.each([
    ['permission.rejected', 'use the mirror', 'refused', ['use the mirror']],
    ['permission.rejected', 'Permission denied: shell', 'refused', []],
    ['aborted', 'The user declined this tool call', 'refused', []],
    ['aborted', 'Stopped', 'cancelled', []],
    ['tool.execution', 'No shell', 'failed', []],
  ])('an error of 2.x of the type %s that says "%s" is %s', async (type, message, status, replies) => {
    const call = o.tool2('shell', { command: 'git push' }, [], {}, { status: 'error', error: { type, message } });
    const [command, ...rest] = (await load('v2', [o.reply([call])])).rows;
    expect([command?.status, rest.map(({ text }) => text)]).toEqual([status, replies]);
  });

  test('a call has its seller, in both generations', async () => {
    const tokens = o.tokens(1, 2);
    const first = await load('v1', [o.reply([o.finish(tokens)], { providerID: 'ollama' })]);
    const second = await load('v2', [o.reply([], { tokens, model: { id: 'm', providerID: 'ollama' } })]);
    for (const { rows } of [first, second]) expect(rows).toMatchObject([{ usage: { seller: 'ollama', calls: 1 } }]);
  });
});
