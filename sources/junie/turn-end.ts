import { LINE_FEED } from '../io/lines.js';
import { readSlice } from '../io/slice.js';

const TAIL_BYTES = 8 * 2 ** 20;
const STARTS = ['UserPromptEvent', 'TaskStartedEvent'];
/** A headless run logs no `TaskState`. */
const ENDS = ['TaskState', 'ResultBlockUpdatedEvent', 'AgentTaskFailedEvent', 'CancelAgentEvent'];
/** They share their parent's log, and their results do not end its turn. */
const SUB_AGENTS = ['CustomAgent', 'BuiltInAgent'];

/** Whether the last turn of a log is over. In logged text the quotes are escaped, so only a record's own kind matches. */
export function hasTurnEnded(log: string): boolean {
  const tail = readSlice(log, -TAIL_BYTES);
  const last = (kinds: readonly string[]): number =>
    Math.max(...kinds.map((kind) => tail.lastIndexOf(`"kind":"${kind}"`)));
  const end = last(ENDS);
  if (end <= last(STARTS)) return false;
  const lineEnd = tail.indexOf(LINE_FEED, end);
  if (lineEnd < 0) return false;
  const line = tail.subarray(tail.lastIndexOf(LINE_FEED, end) + 1, lineEnd);
  return !SUB_AGENTS.some((kind) => line.includes(`"kind":"${kind}"`));
}
