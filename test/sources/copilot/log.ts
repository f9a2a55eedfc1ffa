// Writes Copilot CLI logs.
import { jsonl } from '../../../fixtures/stores.js';

export type Data = Record<string, unknown>;
export type LogEvent = { type: string; data: Data; agentId?: string; id?: string };

const START = Date.UTC(2026, 8, 1, 10);
const at = (second: number): string => new Date(START + second * 1000).toISOString();

export const event = (type: string, data: Data = {}, agentId?: string): LogEvent => ({ type, data, agentId });

export const start = (second = 0, context: Data = { cwd: '/src/shop', branch: 'main' }): LogEvent =>
  event('session.start', { startTime: at(second), context });
export const resume = event('session.resume');
export const ask = (content: string, rest: Data = {}): LogEvent => event('user.message', { content, ...rest });
export const say = (content: string, rest: Data = {}): LogEvent => event('assistant.message', { content, ...rest });

/** The input count includes the cache, as in the log. */
export const tokens = (input: number, outputTokens: number): Data => ({
  inputTokens: input + 120,
  outputTokens,
  cacheReadTokens: 100,
  cacheWriteTokens: 20,
});

export const record = (input: number, output: number, model = 'model-a'): LogEvent =>
  event('session.usage_record', { usage: { model, cost: 1, ...tokens(input, output) } });

export const shutdown = (inputTokens: number, outputTokens: number, totalNanoAiu = 0): LogEvent =>
  event('session.shutdown', {
    modelMetrics: { 'model-a': { requests: { cost: 3 }, usage: { inputTokens, outputTokens }, totalNanoAiu } },
  });

export const tool = (
  toolCallId: string,
  toolName: string,
  args: unknown,
  content = '',
  rest: Data = {},
): LogEvent[] => [
  event('tool.execution_start', { toolCallId, toolName, arguments: args }),
  event('tool.execution_complete', { toolCallId, success: true, result: { content }, ...rest }),
];

/** Events get their ids and times from their place, so a log that begins like another is a copy of it. */
export const log = (events: readonly LogEvent[]): string =>
  jsonl(events.map((item, n) => ({ ...item, id: item.id ?? `event-${n}`.padEnd(36, '_'), timestamp: at(n) })));
