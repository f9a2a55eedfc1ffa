// The lines that relay a sub-agent's are most of some logs. Few of them are needed, and little of each.
import { type Fields, fieldsOf } from '../io/fields.js';
import type { LineParser } from '../io/json-lines.js';
import { parseRecord, recordOn } from '../io/json-record.js';
import {
  bytesOf,
  HEAD_BYTES,
  LEADING_FIELDS,
  parseWithout,
  RESULT_START,
  type Stretch,
  textRead,
} from './line-bytes.js';
import { relayingAgent } from './relays.js';

const RELAYED_RESULT = new RegExp(`${LEADING_FIELDS}"data":\\{"message":\\{"type":"user",${RESULT_START}`);
const AGENT_ID = '"agentId":"';
const HISTORY = ',"normalizedMessages":[';
const TASK = ',"prompt":"';

/**
 * Parses a relayed line without the task and the history that each repeats, and without a file that was read.
 *
 * @param toolOf The tool of a sub-agent's call, while it awaits its result.
 */
export function quickRelayParser(toolOf: (agentId: string, callId: string) => string | null): LineParser {
  return (line, path, report) => {
    const bytes = bytesOf(line);
    const [{ length } = '', callId] = RELAYED_RESULT.exec(bytes.slice(0, HEAD_BYTES)) ?? [];
    const isRead = callId !== undefined && toolOf(agentIdIn(bytes) ?? '', callId) === 'Read';
    const file = isRead ? textRead(bytes, length) : null;
    const record = line.tooLong ? null : parseWithout(line, [file, repeatedPart(bytes, file?.end ?? 0)]);
    return record && hasWholeMessage(record) ? record : recordOn(line, path, report);
  };
}

/** From the history, or else from the task, up to the last agent's id on the line. */
function repeatedPart(bytes: string, from: number): Stretch | null {
  const end = bytes.lastIndexOf(`,${AGENT_ID}`);
  const history = bytes.indexOf(HISTORY, from);
  const start = history < 0 ? bytes.lastIndexOf(TASK, end) : history;
  return from < start && start < end ? { start, end } : null;
}

/**
 * A tool's input can have the same keys as the repeated part. Where the agent's id follows the message, the gap ended
 * outside the message, and one that began inside it would have left no JSON.
 */
function hasWholeMessage(record: Fields): boolean {
  const keys = Object.keys(fieldsOf(record.data));
  return relayingAgent(record) !== null && keys.indexOf('message') < keys.indexOf('agentId');
}

export function agentIdIn(bytes: string): string | null {
  const at = bytes.lastIndexOf(AGENT_ID);
  const from = at + AGENT_ID.length;
  return at < 0 ? null : textOfBytes(bytes.slice(from, bytes.indexOf('"', from)));
}

/** Parses a relayed line only when it is asked for, as the last of each sub-agent is. */
export function relayOnDemand(bytes: string, agentId: string): Fields {
  return { type: 'progress', data: new RelayData(bytes, agentId) };
}

/** An object literal with a getter is slow to make, and there is one for each line. */
class RelayData {
  constructor(
    private readonly bytes: string,
    readonly agentId: string,
  ) {}

  get message(): unknown {
    return fieldsOf(fieldsOf(parseRecord(textOfBytes(this.bytes))).data).message;
  }
}

function textOfBytes(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString();
}
