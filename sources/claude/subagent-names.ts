import { contentText } from '../decoders/content-text.js';
import { type Fields, fieldsOf, nonBlankOf, textOf } from '../io/fields.js';
import type { ToolCall } from './tools.js';

const RANDOM_ID = /^[0-9a-f-]+$/;
const ID_CHARACTERS = 8;

/**
 * Names the sub-agents of a session, such as `Explore agent-a41b9e6c: Find the tests`. A file that knows less of one
 * gives a part of the same name, which the merge does not put in the place of the whole.
 */
export class SubagentNames {
  /** The arguments of the calls that start a sub-agent. */
  readonly #byCall = new Map<string | null, Fields>();
  readonly #byTask = new Map<string | null, Fields>();
  readonly #byAgent = new Map<string, Fields>();
  /** The sub-agent of each line that one wrote into the session's own log. */
  readonly #byLine = new Map<unknown, string>();
  #latest: string | undefined;

  noteCall(callId: string | null, { tool, input }: ToolCall): void {
    if (tool !== 'Task' && tool !== 'Agent') return;
    this.#byCall.set(callId, input);
    this.#byTask.set(textOf(input.prompt), input);
  }

  /** A sub-agent that is resumed keeps the name from its first call. */
  link(agentId: string, callId: unknown): void {
    const input = typeof callId === 'string' && this.#byCall.get(callId);
    if (input && !this.#byAgent.has(agentId)) this.#byAgent.set(agentId, input);
  }

  /** @param meta The file beside the sub-agent's log. */
  nameOf(agentId: string, meta: Fields = {}): string {
    this.link(agentId, meta.toolUseId);
    return spelt(agentId, this.#byAgent.get(agentId), meta);
  }

  /** The first releases kept sub-agents' lines in the session's own log, each as a chain that starts with its task. */
  nameOfLine({ agentId, uuid, parentUuid, type, message }: Fields): string {
    const task = type === 'user' ? contentText(fieldsOf(message).content) : null;
    const id = nonBlankOf(agentId);
    const known = id === null ? (this.#byLine.get(parentUuid) ?? (task === null && this.#latest)) : this.nameOf(id);
    this.#latest = known || spelt(textOf(uuid) ?? '', task === null ? undefined : this.#byTask.get(task), {});
    this.#byLine.set(uuid, this.#latest);
    return this.#latest;
  }
}

function spelt(agentId: string, input: Fields | undefined, meta: Fields): string {
  const job = nonBlankOf(input?.description) ?? nonBlankOf(meta.description);
  const type = nonBlankOf(input?.subagent_type) ?? nonBlankOf(meta.agentType) ?? (job && 'general-purpose');
  const id = RANDOM_ID.test(agentId) ? agentId.slice(0, ID_CHARACTERS) : agentId;
  return `${type ? `${type} ` : ''}agent-${id}${job ? `: ${job.replace(/\s+/g, ' ').trim()}` : ''}`;
}
