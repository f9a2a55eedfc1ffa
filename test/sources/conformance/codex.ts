import * as c from '../../../fixtures/codex-log.js';
import { jsonl } from '../../../fixtures/stores.js';
import type { StoreFixture } from '../../support/store-fixture.js';

const file = c.fileOf(c.ROOT);
const changes = (note: string) => ({
  [`/src/${note}.txt`]: { type: 'update', unified_diff: `@@ -1 +1 @@\n-a\n+${note}\n` },
});
const result = (note: string) => ({ content: [{ type: 'text', text: note }] });

const store = (name: string, turn: (word: string, note: string, n: number) => c.Line[]): StoreFixture => ({
  name,
  format: 'log',
  file,
  render: (words, note) => ({
    'session_index.jsonl': jsonl([{ id: c.ROOT, thread_name: note }]),
    [file]: c.rollout([
      c.meta(c.ROOT, { cwd: `/src/${note}`, git: { branch: note } }),
      ...words.flatMap((word, n) => [...c.turn(c.uuid(101 + n)), ...turn(word, note, n)]),
    ]),
  }),
});

export const STORES: StoreFixture[] = [
  store('a legacy rollout', (word, note, n) => [
    ...c.asked(`ask ${word}`),
    c.event('agent_reasoning', { text: note }),
    ...c.ran(`${word}-1`, `make ${note}`, 0, note),
    c.customCall(`${word}-2`, 'apply_patch', note),
    c.event('patch_apply_end', { call_id: `${word}-2`, success: true, changes: changes(note) }),
    ...c.answered(`answer ${word}`),
    c.counted(10 * (n + 1), 9),
  ]),
  store('a paginated rollout', (word, note) => [
    c.userItem(`ask ${word}`),
    c.item('Reasoning', { summary_text: [note] }),
    c.commandItem(`${word}-1`, `make ${note}`, { aggregated_output: note }),
    c.item('FileChange', { id: `${word}-2`, status: 'completed', changes: changes(note) }),
    c.item('McpToolCall', { id: `${word}-3`, server: 's', tool: note, arguments: { note }, result: result(note) }),
    c.line('compacted', { message: note }),
    c.agentItem(`answer ${word}`),
    c.usageRecord(word, { input_tokens: 9, output_tokens: 1 }),
    c.event('task_complete', { error: { message: note } }),
  ]),
];
