import { type Fields, fieldsOf, nonBlankOf } from '../io/fields.js';
import type { FileState } from '../io/files.js';
import { logLine, type Seen } from './log-line.js';

/** The sub-agent whose line a `progress` line relays, if it does. */
export function relayingAgent({ type, data }: Fields): string | null {
  return type === 'progress' && 'message' in fieldsOf(data) ? nonBlankOf(fieldsOf(data).agentId) : null;
}

/** The relayed line, as the sub-agent's own log has it. */
export function relayedRecord({ data, gitBranch, timestamp }: Fields): Fields {
  return { gitBranch, timestamp, ...fieldsOf(fieldsOf(data).message) };
}

/**
 * Notes where a session's log relays its sub-agents' lines. Their own logs say more and usually have them all,
 * so these lines are read afterwards, and only where needed.
 */
export class Relays {
  readonly #agents = new Map<string, { last: Fields; readonly places: [FileState, number][] }>();

  note(agentId: string, record: Fields, file: FileState, ordinal: number): void {
    const agent = this.#agents.get(agentId) ?? { last: record, places: [] };
    agent.last = record;
    agent.places.push([file, ordinal]);
    this.#agents.set(agentId, agent);
  }

  /** For each file, the ordinals of the lines of those sub-agents whose last line no log has given. */
  missing(seen: Seen): Map<FileState, Set<number>> {
    const files = new Map<FileState, Set<number>>();
    for (const { last, places } of this.#agents.values()) {
      if (seen.lines.has(logLine(relayedRecord(last), null).name)) continue;
      for (const [file, ordinal] of places) files.set(file, (files.get(file) ?? new Set<number>()).add(ordinal));
    }
    return files;
  }
}
