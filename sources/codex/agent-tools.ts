import type { ActionResult } from '../calls/action.js';
import { inputText } from '../decoders/content-text.js';
import { isFields } from '../io/fields.js';
import { parseRecord } from '../io/json-record.js';

const AGENT_TOOLS: ReadonlySet<unknown> = new Set([
  'spawn_agent',
  'send_input',
  'wait_agent',
  'wait',
  'resume_agent',
  'close_agent',
]);
const FAILURE = /^collab \w+ failed/;

/** The tools that steer sub-agents answer in JSON, with whole reports in its strings. Null for any other answer. */
export function agentResult(tool: unknown, text: string): ActionResult | null {
  if (!AGENT_TOOLS.has(tool)) return null;
  if (FAILURE.test(text)) return { ending: 'failed', output: text };
  const answer = parseRecord(text);
  return isFields(answer) ? { ending: 'done', output: linesOf(answer).join('\n') || null } : null;
}

/** A line for each value, after the names that lead to it. An agent's status is three levels down. */
function linesOf(value: unknown, names: readonly string[] = []): string[] {
  if (!isFields(value) || names.length === 3) return [inputText({ [names.join(' ')]: value }) ?? ''];
  return Object.entries(value).flatMap(([name, inner]) => linesOf(inner, [...names, name]));
}
