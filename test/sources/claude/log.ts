// Writes Claude Code logs, with their keys in the program's own order.
import { jsonl } from '../../../fixtures/stores.js';

export type Line = Record<string, unknown>;

export const PROJECT = 'projects/-src-shop';
const START = Date.UTC(2026, 8, 1, 10);

/** An id as long as the program's own. */
export const longId = (name: string): string => name.padEnd(24, '_');
/** The time of a log's line number `second`, unless the line gives its own. */
export const at = (second: number): string => new Date(START + second * 1000).toISOString();

export const user = (uuid: string, content: unknown, rest: Line = {}): Line => ({
  type: 'user',
  message: { role: 'user', content },
  uuid: longId(uuid),
  ...rest,
});

export const tokens = (output: number): Line => ({
  input_tokens: 3,
  cache_creation_input_tokens: 20,
  cache_read_input_tokens: 100,
  output_tokens: output,
});

/** One block of a model's message. */
export const assistant = (uuid: string, block: unknown, message: Line = {}, rest: Line = {}): Line => ({
  message: { model: 'model-a', id: longId(`msg_${uuid}`), content: [block], usage: tokens(10), ...message },
  type: 'assistant',
  uuid: longId(uuid),
  ...rest,
});

export const answer = (uuid: string, text: string, message?: Line, rest?: Line): Line =>
  assistant(uuid, { type: 'text', text }, message, rest);

export const call = (id: string, name: string, input: unknown): Line =>
  assistant(`call-${id}`, { type: 'tool_use', id: longId(`toolu_${id}`), name, input });

export const result = (id: string, content: unknown, toolUseResult?: unknown, block: Line = {}): Line =>
  user(`result-${id}`, [{ tool_use_id: longId(`toolu_${id}`), type: 'tool_result', content, ...block }], {
    toolUseResult,
  });

export const error = (id: string, text: string): Line => result(id, text, `Error: ${text}`, { is_error: true });

export const bash = (id: string, command: string, stdout = '', details: Line = {}): Line[] => [
  call(id, 'Bash', { command }),
  result(id, stdout, { stdout, stderr: '', interrupted: false, ...details }),
];

export const read = (id: string, filePath: string, content: string): Line[] => [
  call(id, 'Read', { file_path: filePath }),
  result(id, content, { type: 'text', file: { filePath, content, numLines: 1 } }),
];

export const progress = (uuid: string, output: string): Line => ({
  type: 'progress',
  data: { type: 'bash_progress', output },
  uuid: longId(uuid),
});

/** Lines with a `uuid` get the fields that every line of a conversation has. */
export function log(sessionId: string, lines: readonly Line[], shared: Line = {}): string {
  const common = { parentUuid: null, isSidechain: false, cwd: '/src/shop', sessionId, gitBranch: 'main', ...shared };
  return jsonl(lines.map((line, n) => (line.uuid ? { ...common, ...line, timestamp: line.timestamp ?? at(n) } : line)));
}
