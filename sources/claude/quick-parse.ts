import { type Fields, fieldsOf, jsonIn } from '../io/fields.js';
import type { LineParser } from '../io/json-lines.js';
import { recordOn } from '../io/json-record.js';
import type { Line } from '../io/lines.js';
import {
  bytesOf,
  HEAD_BYTES,
  LEADING_FIELDS,
  parseWithout,
  RESULT_START,
  stringAfter,
  textRead,
} from './line-bytes.js';
import { NOISE_TYPES } from './noise.js';
import { agentIdIn, relayOnDemand } from './quick-relays.js';

// Below this, parsing a line costs little more than looking at it.
const WORTH_A_LOOK = 512;

// Any other layout is simply parsed.
const HEAD = new RegExp(`${LEADING_FIELDS}"type":"([\\w-]+)",(?:${RESULT_START}|"data":\\{"type":"(\\w+)")?`);
/** The kinds of `progress` that relay a sub-agent's line. */
const RELAYS: ReadonlySet<string> = new Set(['agent_progress', 'skill_progress']);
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

/** A line that was cut, or that a crash glued to the next, goes to the parser, which reports it. */
function looksWhole(bytes: string): boolean {
  return bytes.endsWith('}') && !bytes.includes(LINE_START, 1);
}

/** Parses a successful read, whose text begins at `textStart`, with that text and its structured copy left empty. */
function withoutFile(line: Line, textStart: number): Fields | null {
  const bytes = bytesOf(line);
  const text = textRead(bytes, textStart);
  const copy = text && stringAfter(bytes, '"content":"', text.end);
  return text && parseWithout(line, [text, copy]);
}

/**
 * Parses an edit's result, but the file's former content only when it is asked for. Most edits do without it. The call
 * is waiting for this result, so it asks before the line's buffer is used again.
 */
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
