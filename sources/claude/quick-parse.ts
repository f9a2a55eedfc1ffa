import { type Fields, fieldsOf, jsonIn } from '../io/fields.js';
import type { LineParser } from '../io/json-lines.js';
import { endOfString, parseRecord, recordOn } from '../io/json-record.js';
import type { Line } from '../io/lines.js';
import { NOISE_TYPES } from './noise.js';

/** Offsets from the start of a line. */
interface Stretch {
  readonly start: number;
  readonly end: number;
}

// Below this, parsing a line costs little more than looking at it.
const WORTH_A_LOOK = 1024;
const HEAD_BYTES = 640;

// Anchored to the start of the line, so text that mentions a key cannot match. Any other layout is simply parsed.
const HEAD =
  /^\{(?:"\w+":(?:"[^"\\]*(?:\\.[^"\\]*)*"|\w+),)*?"type":"([\w-]+)",(?:"message":\{"role":"user","content":\[\{"tool_use_id":"([\w-]+)","type":"tool_result","content":"|"data":\{"type":"(\w+)")?/;
/** The kinds of `progress` that relay a sub-agent's line. */
const RELAYS: ReadonlySet<string> = new Set(['agent_progress', 'skill_progress']);
const AGENT_ID = Buffer.from('"agentId":"');
const LINE_START = Buffer.from('{"parentUuid":');
const CLOSING_BRACE = 0x7d;

/**
 * A parser that passes over most of a log's bytes: lines of noise, and the whole files in tools' results.
 * The session's rows are those that `recordOn` gives.
 *
 * @param toolOf The tool of the call with this id, while it awaits its result.
 */
export function quickParser(toolOf: (callId: string) => string | null): LineParser {
  const agents = new Set<string>();
  return (line, path, report) => {
    const { buffer, start, end, tooLong } = line;
    const head = end - start < WORTH_A_LOOK ? null : HEAD.exec(buffer.toString('latin1', start, start + HEAD_BYTES));
    const [{ length } = '', type = '', callId, progress] = head ?? [];
    if (NOISE_TYPES.has(type) && (tooLong || looksWhole(line))) {
      const mayRelay = type === 'progress' && !tooLong && (progress === undefined || RELAYS.has(progress));
      const agentId = mayRelay ? agentIdOn(line) : null;
      if (agentId !== null && agents.has(agentId)) return relayOnDemand(line, agentId);
      if (agentId !== null) {
        // A sub-agent's first line tells which call started it.
        agents.add(agentId);
        return recordOn(line, path, report);
      }
      report.ignored++;
      return null;
    }
    const tool = callId === undefined || tooLong ? null : toolOf(callId);
    let record: Fields | null = null;
    if (tool === 'Read') record = withoutFile(line, length);
    else if (tool === 'Edit') record = withOriginalOnDemand(line);
    return record ?? recordOn(line, path, report);
  };
}

/** A line that was cut, or that a crash glued to the next, goes to the parser, which reports it. */
function looksWhole({ buffer, start, end }: Line): boolean {
  return buffer[end - 1] === CLOSING_BRACE && !buffer.subarray(start + 1, end).includes(LINE_START);
}

function agentIdOn({ buffer, start, end }: Line): string | null {
  const bytes = buffer.subarray(start, end);
  const at = bytes.lastIndexOf(AGENT_ID);
  const from = at + AGENT_ID.length;
  return at < 0 ? null : bytes.toString('utf8', from, bytes.indexOf('"', from));
}

/** Parses a relayed line only when it is asked for, as the last of each sub-agent is. */
function relayOnDemand({ buffer, start, end }: Line, agentId: string): Fields {
  const bytes = Buffer.from(buffer.subarray(start, end));
  const data = {
    agentId,
    get message(): unknown {
      return fieldsOf(fieldsOf(parseRecord(bytes.toString())).data).message;
    },
  };
  return { type: 'progress', data };
}

/** Parses a successful read, whose text begins at `textStart`, with that text and its structured copy left empty. */
function withoutFile(line: Line, textStart: number): Fields | null {
  const bytes = bytesOf(line);
  const text = { start: textStart, end: endOfString(bytes, textStart - 1) };
  // Anything else after the text could be `is_error`, and an error's text is kept.
  if (!bytes.startsWith('"}]}', text.end)) return null;
  const copy = stringAfter(bytes, '"content":"', text.end);
  return parseWithout(line, copy ? [text, copy] : [text]);
}

/** Parses an edit's result, but the file's former content only when it is asked for. Most edits do without it. Its call is waiting, so that is while the line is still at hand. */
function withOriginalOnDemand(line: Line): Fields | null {
  const bytes = bytesOf(line);
  const original = stringAfter(bytes, '"originalFile":"', bytes.indexOf('"toolUseResult":{'));
  const record = original && parseWithout(line, [original]);
  const details = fieldsOf(record?.toolUseResult);
  if (!original || details.originalFile !== '') return null;
  const get = (): unknown => jsonIn(line.buffer.toString('utf8', line.start + original.start - 1, line.start + original.end + 1));
  Object.defineProperty(details, 'originalFile', { get });
  return record;
}

/** Latin-1 is a plain copy, in which each byte keeps its place. */
function bytesOf({ buffer, start, end }: Line): string {
  return buffer.toString('latin1', start, end);
}

/** The value of the next such key. Text cannot imitate a key, because quotes in text are escaped. */
function stringAfter(bytes: string, key: string, from: number): Stretch | null {
  const at = from < 0 ? -1 : bytes.indexOf(key, from);
  return at < 0 ? null : { start: at + key.length, end: endOfString(bytes, at + key.length - 1) };
}

function parseWithout({ buffer, start, end }: Line, gaps: readonly Stretch[]): Fields | null {
  let text = '';
  let from = start;
  for (const gap of gaps) {
    text += buffer.toString('utf8', from, start + gap.start);
    from = start + gap.end;
  }
  const record = parseRecord(text + buffer.toString('utf8', from, end));
  return typeof record === 'string' ? null : record;
}
