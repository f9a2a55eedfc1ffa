import { hashOf } from '../../pipeline/hash.js';
import { ReadReport } from '../../pipeline/read-report.js';
import { TERMINAL_TOOL } from '../calls/ide-tools.js';
import { decodeBlock } from '../decoders/blocks.js';
import { fieldsOf, idOf } from '../io/fields.js';
import { parseRecord } from '../io/json-record.js';
import { LINE_FEED } from '../io/lines.js';
import { readSlice } from '../io/slice.js';
import type { LoggedStep, WatchedKind } from '../live.js';
import { TERMINAL } from './peek.js';

const TAIL_BYTES = 8 * 2 ** 20;

/** Junie has no hook after a tool or before a compaction, so both are learnt from the end of its log. */
export function latestSteps(log: string): Record<WatchedKind, LoggedStep | null> {
  const tail = readSlice(log, -TAIL_BYTES);
  const [terminal, ide] = [TERMINAL, TERMINAL_TOOL].map((mark) => newest(tail, 'command', `${mark}"`));
  const command = (ide?.at ?? -1) > (terminal?.at ?? -1) ? ide : terminal;
  const compaction = newest(tail, 'compaction', '"ContextCompactionBlockUpdatedEvent"');
  return { command: command?.step ?? null, compaction: compaction?.step ?? null };
}

/**
 * This runs before every tool call, so it searches the bytes backwards and parses only lines that hold `mark`.
 * A replay keeps the order of the steps, and a line that is cut at either end of the slice does not parse.
 */
function newest(tail: Buffer, kind: WatchedKind, mark: string): { step: LoggedStep; at: number } | null {
  for (let at = tail.lastIndexOf(mark); at >= 0; ) {
    const start = tail.lastIndexOf(LINE_FEED, at) + 1;
    const end = tail.indexOf(LINE_FEED, at);
    const record = fieldsOf(parseRecord(tail.toString('utf8', start, end < 0 ? tail.length : end).trim()));
    const block = fieldsOf(fieldsOf(record.event).agentEvent);
    const item = decodeBlock(block, new ReadReport())?.items[0];
    // The command that this hook precedes may be logged as running already.
    if (item?.kind === kind && item.status !== 'running') {
      return { step: { ...item, id: idOf(block.stepId) ?? hashOf(JSON.stringify(block)) }, at };
    }
    at = tail.subarray(0, start).lastIndexOf(mark);
  }
  return null;
}
