import { ReadReport } from '../../pipeline/read-report.js';
import { withoutBase64 } from '../io/base64.js';
import { readChunks } from '../io/chunks.js';
import { type Fields, fieldsOf, isFields, isoTimeOf, textOf } from '../io/fields.js';
import type { FileState } from '../io/files.js';
import { recordOn } from '../io/json-record.js';
import { MAX_LINE_BYTES } from '../io/limits.js';
import { splitLines } from '../io/lines.js';
import { readZstandard } from '../io/zstandard.js';

/** As a rule enough for a thread's own line, which holds the model's instructions. */
const FIRST_LINE_BYTES = 2 ** 16;

/** A log file, and what its name says. */
export interface Rollout extends FileState {
  /** Without its extensions, so it stays the same when Codex archives or compresses the file. */
  readonly name: string;
  readonly compressed: boolean;
  readonly threadId: string;
  /** Set for a file that continues its thread after a revert. */
  readonly revertId: string | null;
}

/** A line of a rollout, in the same shape for every generation. */
export interface LogRecord {
  readonly type: string;
  readonly payload: Fields;
  readonly time: number | null;
  readonly ordinal: number;
  /** The line is of the earliest generation, which has no envelope and no events. */
  readonly bare: boolean;
}

/** The records of a rollout, in batches. Every compaction repeats all images so far, so they are most of a large file. */
export function* readRecords(rollout: Rollout, report: ReadReport): Iterable<LogRecord[]> {
  for (const lines of linesOf(rollout, report)) {
    const records: LogRecord[] = [];
    for (const line of lines) {
      const fields = recordOn(line, rollout.path, report);
      if (fields) records.push(unwrapped(fields, line.ordinal));
    }
    if (records.length > 0) yield records;
  }
}

/** The first record that can be read. The rest is not parsed, and damage is not reported. */
export function firstRecord(rollout: Rollout): LogRecord | undefined {
  const report = new ReadReport();
  for (const lines of linesOf(rollout, report, FIRST_LINE_BYTES)) {
    for (const line of lines) {
      const fields = recordOn(line, rollout.path, report);
      if (fields) return unwrapped(fields, line.ordinal);
    }
  }
  return undefined;
}

function linesOf(
  { path, compressed, excerpt }: Rollout,
  report: ReadReport,
  chunkBytes?: number,
): ReturnType<typeof splitLines> {
  return splitLines(
    compressed ? readZstandard(path, report) : (excerpt ?? readChunks(path, chunkBytes)),
    MAX_LINE_BYTES,
    withoutBase64,
  );
}

function unwrapped(fields: Fields, ordinal: number): LogRecord {
  const type = textOf(fields.type) ?? textOf(fields.record_type);
  const time = isoTimeOf(fields.timestamp);
  if (type === null && fields.id !== undefined)
    return { type: 'session_meta', payload: fields, time, ordinal, bare: true };
  if (isFields(fields.payload) || time !== null || fields.type === undefined) {
    return { type: type ?? '', payload: fieldsOf(fields.payload), time, ordinal, bare: false };
  }
  return { type: 'response_item', payload: fields, time, ordinal, bare: true };
}
