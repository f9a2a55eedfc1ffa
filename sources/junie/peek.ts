import type { Line } from '../lines.js';
import { NOISE_KINDS } from './noise.js';

export type Peeked =
  | { readonly type: 'noise' }
  /** An update of a command that is still running. It repeats all the output so far. */
  | { readonly type: 'snapshot'; readonly stepId: string }
  | { readonly type: 'other' };

// Below this, parsing a line costs little more than looking at it.
const WORTH_A_PEEK = 1024;
const HEAD_BYTES = 400;
const TAIL_BYTES = 32;

// Anchored to the start of the line, so text that mentions a kind cannot match. Any other layout is simply parsed.
const HEAD =
  /^\{"kind":"SessionA2uxEvent","event":\{"state":"(\w+)","agentEvent":\{"kind":"(\w+)",(?:"agent":\{[^{}]*\},)?(?:"stepId":"([\w-]+)",(?:"cancelRequest":\{[^{}]*\},)?"status":"IN_PROGRESS",)?/;
const TAIL = /(?:,"timestampMs":\d+|\}\})\}\r?$/;
const RECORD_START = Buffer.from('{"kind":"');

const NOISE: Peeked = { type: 'noise' };
const OTHER: Peeked = { type: 'other' };

/** Classifies a long line by its ends, without decoding what lies between them. */
export function peek({ bytes, tooLong }: Line): Peeked {
  if (bytes.length < WORTH_A_PEEK) return OTHER;
  const [head, state, kind = '', stepId] = HEAD.exec(bytes.toString('latin1', 0, HEAD_BYTES)) ?? [];
  if (head === undefined) return OTHER;
  if (NOISE_KINDS.has(kind)) return tooLong || looksWhole(bytes, head.length) ? NOISE : OTHER;
  const running = kind === 'TerminalBlockUpdatedEvent' && state === 'IN_PROGRESS' && stepId !== undefined;
  return running && !tooLong && looksWhole(bytes, head.length) ? { type: 'snapshot', stepId } : OTHER;
}

/** False for a line that was cut, or that a crash glued to the next record. The parser then reports it. */
function looksWhole(bytes: Buffer, headLength: number): boolean {
  return TAIL.test(bytes.toString('latin1', bytes.length - TAIL_BYTES)) && !bytes.includes(RECORD_START, headLength);
}
