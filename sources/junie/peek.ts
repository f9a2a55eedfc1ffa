import type { Line, Span } from '../io/lines.js';
import { NOISE_KINDS } from './noise.js';

export type Peeked =
  | { readonly type: 'noise' }
  /** An update of a command that is still running. It repeats all the output so far. */
  | { readonly type: 'snapshot'; readonly stepId: string }
  /** Any other whole state of a bulky step. `block` spans the agent event, which a replay repeats byte for byte. */
  | { readonly type: 'block'; readonly stepId: string; readonly block: Span; readonly replay: boolean }
  | { readonly type: 'other' };

export const TERMINAL = 'TerminalBlockUpdatedEvent';
const BULKY_KINDS: ReadonlySet<string> = new Set([
  TERMINAL,
  'FileChangesBlockUpdatedEvent',
  'McpBlockUpdatedEvent',
  'ResultBlockUpdatedEvent',
  'ToolBlockUpdatedEvent',
]);

// Below this, parsing any other line costs little more than looking at it.
const WORTH_A_PEEK = 1024;
const HEAD_BYTES = 400;
const TAIL_BYTES = 100;

// Anchored to the start of the line, so text that mentions a kind cannot match. Any other layout is simply parsed.
const HEAD =
  /^(\{"kind":"SessionA2uxEvent","event":\{"state":"(\w+)","agentEvent":)\{"kind":"(\w+)",(?:"agent":\{[^{}]*\},)?(?:"stepId":"([\w-]+)",(?:"cancelRequest":\{[^{}]*\},)?("status":"IN_PROGRESS",)?)?/;
const TAIL = /\}\}(?:,"taskId":"[\w-]*")?(?:,"timestampMs":[1-9]\d*)?\}\r?$/;
// Half of a log's lines are short status notes. They are matched whole, so a match is valid JSON.
const PAIR = String.raw`"\w+":"[ !#-[\]-\xff]*"`;
const STATUS_LINE = new RegExp(
  String.raw`^\{"kind":"SessionA2uxEvent","event":\{"state":"\w+","agentEvent":\{"kind":"AgentCurrentStatusUpdatedEvent"` +
    String.raw`(?:,"agent":\{${PAIR}(?:,${PAIR})*\})?(?:,(?!"kind")${PAIR})*${TAIL.source}`,
);
const STATUS_BYTES = 400;
const RECORD_START = Buffer.from('{"kind":"');

const NOISE: Peeked = { type: 'noise' };
const OTHER: Peeked = { type: 'other' };

/** Classifies a line by its ends, without decoding what lies between them. */
export function peek({ buffer, start, end, tooLong }: Line): Peeked {
  if (end - start < STATUS_BYTES) return STATUS_LINE.test(buffer.toString('latin1', start, end)) ? NOISE : OTHER;
  if (end - start < WORTH_A_PEEK) return OTHER;
  const head = HEAD.exec(buffer.toString('latin1', start, start + HEAD_BYTES));
  if (!head) return OTHER;
  const [{ length }, envelope = '', state, kind = '', stepId, running] = head;
  if (tooLong) return NOISE_KINDS.has(kind) ? NOISE : OTHER;
  // A line that was cut, or that a crash glued to the next record, goes to the parser, which reports it.
  const tail = TAIL.exec(buffer.toString('latin1', end - TAIL_BYTES, end))?.[0];
  if (tail === undefined) return OTHER;
  const isGlued = (): boolean => buffer.subarray(start + length, end).includes(RECORD_START);

  if (NOISE_KINDS.has(kind)) return isGlued() ? OTHER : NOISE;
  if (stepId === undefined || !BULKY_KINDS.has(kind)) return OTHER;
  if (kind === TERMINAL && state === 'IN_PROGRESS' && running) return isGlued() ? OTHER : { type: 'snapshot', stepId };
  const block = { buffer, start: start + envelope.length, end: end - tail.length };
  return { type: 'block', stepId, block, replay: state === 'COMPLETED' };
}
