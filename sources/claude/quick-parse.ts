import { type Fields, fieldsOf, jsonIn } from '../io/fields.js';
import type { LineParser } from '../io/json-lines.js';
import { endOfString, parseRecord, recordOn } from '../io/json-record.js';
import type { Line } from '../io/lines.js';
import { NOISE_TYPES } from './noise.js';
import { relayingAgent } from './relays.js';

/** Offsets from the start of a line. */
interface Stretch {
  readonly start: number;
  readonly end: number;
}

// Below this, parsing a line costs little more than looking at it.
const WORTH_A_LOOK = 512;
const HEAD_BYTES = 1024;

// Anchored to the start of the line, so text that mentions a key cannot match. Any other layout is simply parsed.
const HEAD =
  /^\{(?:"\w+":(?:"[^"\\]*(?:\\.[^"\\]*)*"|\w+),)*?"type":"([\w-]+)",(?:"message":\{"role":"user","content":\[\{"tool_use_id":"([\w-]+)","type":"tool_result","content":"|"data":\{"type":"(\w+)")?/;
/** The kinds of `progress` that relay a sub-agent's line. */
const RELAYS: ReadonlySet<string> = new Set(['agent_progress', 'skill_progress']);
const RELAYED_RESULT =
  /^\{(?:"\w+":(?:"[^"\\]*(?:\\.[^"\\]*)*"|\w+),)*?"data":\{"message":\{"type":"user","message":\{"role":"user","content":\[\{"tool_use_id":"([\w-]+)","type":"tool_result","content":"/;
const AGENT_ID = '"agentId":"';
const HISTORY = ',"normalizedMessages":[';
const TASK = ',"prompt":"';
const LINE_START = '{"parentUuid":';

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
    if (end - start < WORTH_A_LOOK) return recordOn(line, path, report);
    const front = buffer.toString('latin1', start, Math.min(end, start + HEAD_BYTES));
    const [{ length } = '', type = '', callId, progress] = HEAD.exec(front) ?? [];
    const noise = NOISE_TYPES.has(type) && (front.length === end - start ? front : bytesOf(line));
    if (noise && (tooLong || looksWhole(noise))) {
      const mayRelay = type === 'progress' && !tooLong && (progress === undefined || RELAYS.has(progress));
      const agentId = mayRelay ? agentIdIn(noise) : null;
      if (agentId !== null && agents.has(agentId)) return relayOnDemand(noise, agentId);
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

/**
 * Parses a line that relays a sub-agent's, without the task and the history that each repeats, and without a file that was read.
 *
 * @param toolOf The tool of a sub-agent's call, while it awaits its result.
 */
export function quickRelayParser(toolOf: (agentId: string, callId: string) => string | null): LineParser {
  return (line, path, report) => {
    const bytes = bytesOf(line);
    const [{ length } = '', callId] = RELAYED_RESULT.exec(bytes.slice(0, HEAD_BYTES)) ?? [];
    const file = callId !== undefined && toolOf(agentIdIn(bytes) ?? '', callId) === 'Read' && textRead(bytes, length);
    const end = bytes.lastIndexOf(`,${AGENT_ID}`);
    const history = bytes.indexOf(HISTORY, file ? file.end : 0);
    const repeated = { start: history < 0 ? bytes.lastIndexOf(TASK, end) : history, end };
    const gaps = [
      ...(file ? [file] : []),
      ...(repeated.start > (file ? file.end : 0) && repeated.start < repeated.end ? [repeated] : []),
    ];
    // A gap that began or ended inside another value would leave no JSON, or no relay.
    const record = line.tooLong ? null : parseWithout(line, gaps);
    return record && relayingAgent(record) !== null ? record : recordOn(line, path, report);
  };
}

/** A line that was cut, or that a crash glued to the next, goes to the parser, which reports it. */
function looksWhole(bytes: string): boolean {
  return bytes.endsWith('}') && !bytes.includes(LINE_START, 1);
}

function agentIdIn(bytes: string): string | null {
  const at = bytes.lastIndexOf(AGENT_ID);
  const from = at + AGENT_ID.length;
  return at < 0 ? null : textOfBytes(bytes.slice(from, bytes.indexOf('"', from)));
}

/** Parses a relayed line only when it is asked for, as the last of each sub-agent is. */
function relayOnDemand(bytes: string, agentId: string): Fields {
  return { type: 'progress', data: new RelayData(bytes, agentId) };
}

class RelayData {
  constructor(
    private readonly bytes: string,
    readonly agentId: string,
  ) {}

  get message(): unknown {
    return fieldsOf(fieldsOf(parseRecord(textOfBytes(this.bytes))).data).message;
  }
}

/** The text of a read that begins at `start`, if the read succeeded. */
function textRead(bytes: string, start: number): Stretch | null {
  const end = endOfString(bytes, start - 1);
  // Anything else after the text could be `is_error`, and an error's text is kept.
  return bytes.startsWith('"}]}', end) ? { start, end } : null;
}

/** Parses a successful read, whose text begins at `textStart`, with that text and its structured copy left empty. */
function withoutFile(line: Line, textStart: number): Fields | null {
  const bytes = bytesOf(line);
  const text = textRead(bytes, textStart);
  const copy = text && stringAfter(bytes, '"content":"', text.end);
  return text && parseWithout(line, copy ? [text, copy] : [text]);
}

/** Parses an edit's result, but the file's former content only when it is asked for. Most edits do without it. Its call is waiting, so that is while the line is still at hand. */
function withOriginalOnDemand(line: Line): Fields | null {
  const bytes = bytesOf(line);
  const original = stringAfter(bytes, '"originalFile":"', bytes.indexOf('"toolUseResult":{'));
  const record = original && parseWithout(line, [original]);
  const details = fieldsOf(record?.toolUseResult);
  if (!original || details.originalFile !== '') return null;
  const get = (): unknown =>
    jsonIn(line.buffer.toString('utf8', line.start + original.start - 1, line.start + original.end + 1));
  Object.defineProperty(details, 'originalFile', { get });
  return record;
}

/** Latin-1 is a plain copy, in which each byte keeps its place. */
function bytesOf({ buffer, start, end }: Line): string {
  return buffer.toString('latin1', start, end);
}

function textOfBytes(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString();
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
