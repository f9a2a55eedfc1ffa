// Builds Codex rollouts.
import { jsonl } from '../../../fixtures/stores.js';

export type Line = Record<string, unknown>;

export const T0 = Date.UTC(2026, 8, 1, 10);

/** A version 7 UUID. A larger number makes a later one. */
export const uuid = (n: number): string => `01a00000-${String(n).padStart(4, '0')}-7000-8000-000000000000`;
export const ROOT = uuid(100);

export const fileOf = (id: string, folder = 'sessions/2026/09/01'): string =>
  `${folder}/rollout-2026-09-01T10-00-00-${id}.jsonl`;

/** Line n is written n seconds after `start`, unless it has a time of its own. */
export const rollout = (lines: readonly Line[], start = T0): string =>
  jsonl(lines.map((line, n) => ({ timestamp: new Date(start + n * 1000).toISOString(), ...line })));

export const line = (type: string, payload: Line): Line => ({ type, payload });
export const event = (type: string, rest: Line = {}): Line => line('event_msg', { type, ...rest });
export const item = (type: string, rest: Line = {}): Line => event('item_completed', { item: { type, ...rest } });
export const response = (type: string, rest: Line = {}): Line => line('response_item', { type, ...rest });

export const meta = (id: string, rest: Line = {}): Line =>
  line('session_meta', { id, timestamp: new Date(T0).toISOString(), cwd: '/src/shop', source: 'cli', ...rest });
export const spawnedBy = (parent: string, name: string): Line => ({
  source: { subagent: { thread_spawn: { parent_thread_id: parent, agent_nickname: name } } },
});

export const turn = (id: string, model = 'gpt-test'): Line[] => [
  event('task_started', { turn_id: id }),
  line('turn_context', { turn_id: id, model, cwd: '/src/shop' }),
];

export const message = (role: string, ...texts: string[]): Line =>
  response('message', { role, content: texts.map((text) => ({ type: 'input_text', text })) });
export const call = (id: string, name: string, args: Line, rest: Line = {}): Line =>
  response('function_call', { call_id: id, name, arguments: JSON.stringify(args), ...rest });
export const customCall = (id: string, name: string, input: string): Line =>
  response('custom_tool_call', { call_id: id, name, input });
export const output = (id: string, text: unknown): Line =>
  response('function_call_output', { call_id: id, output: text });
export const exited = (code: number, text: string): string =>
  `Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code ${code}\nOutput:\n${text}`;

// The legacy generation

export const asked = (text: string): Line[] => [message('user', text), event('user_message', { message: text })];
export const answered = (text: string): Line[] => [
  event('agent_message', { message: text }),
  message('assistant', text),
];
export const ran = (id: string, cmd: string, code = 0, text = ''): Line[] => [
  call(id, 'exec_command', { cmd }),
  output(id, exited(code, text)),
];
export const counted = (total: number, input: number, cached = 0, out = 1): Line =>
  event('token_count', {
    info: {
      total_token_usage: { total_tokens: total },
      last_token_usage: { input_tokens: input, cached_input_tokens: cached, output_tokens: out },
    },
  });

// The paginated generation

export const userItem = (text: string): Line =>
  item('UserMessage', { id: 'item-1', content: [{ type: 'text', text }] });
export const agentItem = (text: string): Line =>
  item('AgentMessage', { id: 'item-2', content: [{ type: 'Text', text }] });
export const commandItem = (id: string, text: string, rest: Line = {}): Line =>
  item('CommandExecution', {
    id,
    command: ['/bin/bash', '-lc', text],
    cwd: 'file:///src/shop',
    status: 'completed',
    exit_code: 0,
    aggregated_output: '',
    ...rest,
  });
export const usageRecord = (id: string, usage: Line): Line =>
  line('token_usage_record', { response_id: id, model: 'gpt-new', usage, thread_token_usage: { input_tokens: 1e6 } });

/** A Zstandard frame that stores the text in uncompressed blocks, as the format allows. */
export function zstandard(text: string, blockBytes = 100): Buffer {
  const bytes = Buffer.from(text);
  const parts: Buffer[] = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38])];
  for (let at = 0; at < bytes.length; at += blockBytes) {
    const block = bytes.subarray(at, at + blockBytes);
    const header = Buffer.alloc(3);
    header.writeUIntLE(block.length * 8 + Number(at + blockBytes >= bytes.length), 0, 3);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}
