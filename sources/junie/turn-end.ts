import { readSlice } from '../io/slice.js';

const TAIL_BYTES = 8 * 2 ** 20;
const STARTS = ['UserPromptEvent', 'TaskStartedEvent'];
/** A headless run logs no `TaskState`. */
const ENDS = ['TaskState', 'ResultBlockUpdatedEvent', 'AgentTaskFailedEvent', 'CancelAgentEvent'];

/** Whether the last turn of a log is over. In logged text the quotes are escaped, so only a record's own kind matches. */
export function hasTurnEnded(log: string): boolean {
  const tail = readSlice(log, -TAIL_BYTES);
  const last = (kinds: readonly string[]): number => Math.max(...kinds.map((kind) => tail.lastIndexOf(`"${kind}"`)));
  return last(ENDS) > last(STARTS);
}
