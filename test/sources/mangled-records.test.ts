import fc from 'fast-check';
import { expect, test } from 'vitest';
import { requireSource } from '../../sources/registry.js';
import { ScratchStore } from '../support/scratch-store.js';
import * as claude from './claude/log.js';
import * as copilot from './copilot/log.js';

const hunk = { oldStart: 1, oldLines: 1, newStart: 1, newLines: 1, lines: ['-  a', '+  b'] };
const claudeTool = (name: string, input: unknown, details?: unknown) => [
  claude.call(name, name, input),
  claude.result(name, 'ok', details),
];

const LOGS = {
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

test.each(Object.entries(LOGS))('the reader of %s takes any value in any field', async (name, { file, text }) => {
  const store = new ScratchStore(requireSource(name));
  const lines = text.trim().split('\n');
  const mangle = (replacements: Map<number, unknown>): [log: string, fields: number] => {
    let field = 0;
    const replace = (key: string, value: unknown) =>
      key !== '' && replacements.has(field++) ? replacements.get(field - 1) : value;
    return [lines.map((line) => `${JSON.stringify(JSON.parse(line, replace))}\n`).join(''), field];
  };
  const [, fields] = mangle(new Map());
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(undefined, '', [null], { toString: 1 }, 1e300));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(fields), value), { minLength: 5, maxLength: 40 }), async (changes) => {
      const archive = await store.load({ [file]: mangle(new Map(changes))[0] });
      expect(archive.damage).toEqual([]);
      expect(new Set(archive.rows.map((row) => row.key)).size).toBe(archive.rows.length);
    }),
    { numRuns: Number(process.env.PROPERTY_RUNS ?? 150) },
  );
});
