import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { hashOf } from '../../pipeline/hash.js';
import type { Item } from '../../pipeline/model.js';
import { ReadReport } from '../../pipeline/read-report.js';
import { decodeBlock } from '../../sources/decoders/blocks.js';
import { fieldsOf, idOf } from '../../sources/io/fields.js';
import { parseRecord } from '../../sources/io/json-record.js';
import { TERMINAL } from '../../sources/junie/peek.js';

/** A finished step, as it was logged: not yet redacted. */
export interface LoggedStep extends Item {
  readonly id: string;
}

/** Junie has no hook after a tool or before a compaction, so both are learnt from the end of its log. */
export interface LogTail {
  /** The newest command, if it failed. */
  readonly failure: LoggedStep | null;
  readonly compaction: LoggedStep | null;
}

const TAIL_BYTES = 8 * 2 ** 20;
const LINE_FEED = 0x0a;
const COMPACTION = 'ContextCompactionBlockUpdatedEvent';

export function readTail(log: string): LogTail {
  const tail = readSlice(log, -TAIL_BYTES);
  const command = newest(tail, TERMINAL);
  const compaction = newest(tail, COMPACTION);
  return {
    failure: command && hasFailed(command) ? command : null,
    compaction: compaction && !hasFailed(compaction) ? compaction : null,
  };
}

/** The exit code is optional, and a command that ran to its end can be `completed` with a code that is not 0. */
export function hasFailed({ status, exitCode }: Item): boolean {
  return status === 'failed' || (status === 'completed' && (exitCode ?? 0) !== 0);
}

/** The first `bytes` of a file, or the last when they are negative. */
export function readSlice(path: string, bytes: number): Buffer {
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    const buffer = Buffer.allocUnsafe(Math.min(size, Math.abs(bytes)));
    return buffer.subarray(0, readSync(file, buffer, 0, buffer.length, bytes < 0 ? size - buffer.length : 0));
  } finally {
    closeSync(file);
  }
}

/**
 * This runs before every tool call, so it searches the bytes backwards and parses only lines that name the kind.
 * A replay keeps the order of the steps, and a line that is cut at either end of the slice does not parse.
 */
function newest(tail: Buffer, kind: string): LoggedStep | null {
  const name = `"${kind}"`;
  for (let at = tail.lastIndexOf(name); at >= 0; ) {
    const start = tail.lastIndexOf(LINE_FEED, at) + 1;
    const end = tail.indexOf(LINE_FEED, at);
    const record = fieldsOf(parseRecord(tail.toString('utf8', start, end < 0 ? tail.length : end).trim()));
    const block = fieldsOf(fieldsOf(record.event).agentEvent);
    const item = block.kind === kind ? decodeBlock(block, new ReadReport())?.items[0] : undefined;
    // The command that this hook precedes may be logged as running already.
    if (item && item.status !== 'running') return { ...item, id: idOf(block.stepId) ?? hashOf(JSON.stringify(block)) };
    at = tail.subarray(0, start).lastIndexOf(name);
  }
  return null;
}
