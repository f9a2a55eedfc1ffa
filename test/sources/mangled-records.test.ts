import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as claude from '../../fixtures/claude-log.js';
import * as cline from '../../fixtures/cline-store.js';
import * as codex from '../../fixtures/codex-log.js';
import * as copilot from '../../fixtures/copilot-log.js';
import { jsonl } from '../../fixtures/stores.js';
import { requireSource } from '../../sources/registry.js';
import { ScratchStore } from '../support/scratch-store.js';

const hunk = { oldStart: 1, oldLines: 1, newStart: 1, newLines: 1, lines: ['-  a', '+  b'] };
const claudeTool = (name: string, input: unknown, details?: unknown) => [
  claude.call(name, name, input),
  claude.result(name, 'ok', details),
];

/** By source, and then by kind of file. `text` has a record on each line; `whole` joins them where the file does not. */
const LOGS: Record<string, { file: string; text: string; whole?: (records: string[]) => string }> = {
  claude: {
    file: `${claude.PROJECT}/one.jsonl`,
    text: claude.log('one', [
      claude.user('a', [{ type: 'text', text: 'hi' }], { forkedFrom: { sessionId: 'x', messageUuid: 'y' } }),
      { type: 'summary', summary: 'title', leafUuid: 'a' },
      { type: 'attachment', uuid: 'b', attachment: { type: 'queued_command', prompt: 'more' } },
      { type: 'system', uuid: 'c', subtype: 'compact_boundary', compactMetadata: { trigger: 'auto', preTokens: 1 } },
      ...claude.bash('d', 'ls', 'out'),
      ...claude.read('e', '/a', 'text'),
      ...claudeTool(
        'MultiEdit',
        { file_path: '/a', edits: [{ old_string: 'a', new_string: 'b' }] },
        { originalFile: '\ta\n', structuredPatch: [hunk] },
      ),
      ...claudeTool('TodoWrite', { todos: [{ content: 'a', status: 'pending' }] }),
      ...claudeTool('TaskCreate', { subject: 'a' }, { task: { id: '1' } }),
      ...claudeTool('AskUserQuestion', { questions: [{ question: 'q', options: ['a'] }] }, { answers: { q: 'a' } }),
    ]),
  },
  codex: {
    file: codex.fileOf(codex.ROOT),
    text: codex.rollout([
      codex.meta(codex.ROOT, { source: { subagent: 'review' }, forked_from_id: 'x', git: { branch: 'b' } }),
      ...codex.turn(codex.uuid(101)),
      ...codex.asked('hi'),
      codex.userItem('hi'),
      codex.item('Reasoning', { summary_text: ['hm'] }),
      ...codex.ran('a', 'ls'),
      codex.commandItem('b', 'cat a', { parsed_cmd: [{ type: 'read', path: 'a' }] }),
      codex.item('FileChange', {
        id: 'c',
        changes: { '/a': { type: 'update', unified_diff: '@@\n-a\n', move_path: '/b' } },
      }),
      codex.item('McpToolCall', {
        id: 'd',
        server: 's',
        tool: 't',
        arguments: {},
        result: { content: [{ text: 'a' }] },
      }),
      ...['shell', 'apply_patch', 'write_stdin', 'exec', 'update_plan', 'request_user_input', 'other'].flatMap(
        (name) => [
          codex.response('function_call', {
            call_id: name,
            name,
            arguments: { command: ['a'], plan: [{}], questions: [{ id: 'q' }] },
          }),
          codex.output(name, 'Success'),
        ],
      ),
      codex.response('web_search_call', { action: { query: 'q' } }),
      codex.line('compacted', { message: 'so far' }),
      codex.counted(2, 1),
      codex.usageRecord('r', { input_tokens: 1, total_tokens: 1 }),
      codex.event('task_complete', { error: { message: 'no' } }),
    ]),
  },
  'cline sessions': {
    file: 'sessions/one/one.messages.json',
    whole: (records: string[]) => `{"messages":[${records}]}`,
    text: jsonl([
      { ...cline.asked('hi'), id: 'a', ts: 1, metadata: { kind: 'x' } },
      cline.answered('so', { metrics: { inputTokens: 1, cost: 1 }, modelInfo: { id: 'm' } }),
      ...cline.called('run_commands', { commands: ['a', { command: 'b', args: ['c'] }] }, [
        cline.ok('a'),
        { error: 'no' },
      ]),
      ...cline.called('read_files', { files: [{ path: 'a', start_line: 1 }] }, [cline.ok('a')]),
      ...cline.called('editor', { path: 'a', old_text: 'a', new_text: 'b' }, [cline.ok('a')]),
      ...cline.called('ask_question', { question: 'q', options: ['a'] }, 'a'),
      ...cline.called('other', { a: 1 }, [{ content: [{ text: 'a' }] }]),
    ]),
  },
  'cline tasks': {
    file: 'tasks/one/ui_messages.json',
    whole: (records: string[]) => `[${records}]`,
    text: jsonl([
      cline.say('task', 'hi', { ts: 1 }),
      cline.ask('followup', { question: 'q', selected: 'a' }),
      cline.say('user_feedback', 'a'),
      cline.ask('command', 'ls', { conversationHistoryIndex: 0 }),
      cline.say('command_output', 'a'),
      cline.say('tool', { tool: 'editedExistingFile', path: 'a', content: 'b' }),
      cline.say('diff_error', 'a'),
      cline.say('api_req_started', { tokensIn: 1 }, { modelInfo: { modelId: 'm', providerId: 'p' } }),
      cline.say('deleted_api_reqs', { tokensIn: 1 }),
    ]),
  },
  copilot: {
    file: 'session-state/one/events.jsonl',
    text: copilot.log([
      copilot.start(),
      copilot.ask('hi', { attachments: [{ text: 'a', path: '/a' }] }),
      copilot.event('subagent.started', { toolCallId: 'a', agentName: 'b' }, 'c'),
      copilot.say('hello', { reasoningText: 'hm', outputTokens: 1, apiCallId: 'a' }),
      ...copilot.tool('a', 'bash', { command: 'ls' }, '<exited with exit code 1>'),
      ...copilot.tool('b', 'view', { path: '/a', view_range: [1, 2] }),
      ...copilot.tool('c', 'edit', { path: '/a' }, '', { result: { detailedContent: '@@ -1,2 +1,2 @@\n-a\n+b\n \n' } }),
      ...copilot.tool('d', 'apply_patch', '*** Add File: a\n+a\n', '', { fileEdits: [{ path: '/a' }] }),
      copilot.shutdown(5, 1, 1),
      copilot.record(1, 1),
      copilot.event('session.info', { infoType: 'fork', message: 'Forked from a (x) as b (one).' }),
    ]),
  },
};

test.each(Object.entries(LOGS))('the reader of %s takes any value in any field', async (name, log) => {
  const { file, text, whole = (records) => records.join('') } = log;
  const store = new ScratchStore(requireSource(name.replace(/ .*/, '')));
  const lines = text.trim().split('\n');
  const mangle = (replacements: Map<number, unknown>): [log: string, fields: number] => {
    let field = 0;
    const replace = (key: string, value: unknown) =>
      key !== '' && replacements.has(field++) ? replacements.get(field - 1) : value;
    return [whole(lines.map((line) => `${JSON.stringify(JSON.parse(line, replace))}\n`)), field];
  };
  const [, fields] = mangle(new Map());
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(undefined, '', [null], { toString: 1 }, 1e300));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(fields), value), { minLength: 5, maxLength: 40 }), async (changes) => {
      // ext4 flushes a file that is overwritten, which takes longer than reading it.
      rmSync(store.path(file), { force: true });
      const archive = await store.load({ [file]: mangle(new Map(changes))[0] });
      expect(archive.damage).toEqual([]);
      const keys = archive.rows.map((row) => row.key);
      expect(new Set(keys).size).toBe(keys.length);
    }),
    { numRuns: Number(process.env.PROPERTY_RUNS ?? 150) },
  );
});
