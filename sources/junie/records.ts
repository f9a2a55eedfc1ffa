import type { ReadReport } from '../../pipeline/read-report.js';
import { type Fields, fieldsOf, idOf } from '../io/fields.js';
import { recordOn } from '../io/json-record.js';
import type { Line, Span } from '../io/lines.js';
import { isNoise } from './noise.js';
import { type Peeked, peek, TERMINAL } from './peek.js';

export interface LogRecord {
  readonly fields: Fields;
  readonly ordinal: number;
}

/**
 * Parses those of a batch of lines that can affect the session's rows.
 *
 * Most of a large log is said twice or more. Of a running command's snapshots, the first counts for the step's place and
 * the last for its content, unless the command's outcome follows. A replay that equals the step's last update counts for
 * nothing. With a `classify` that knows nothing, every line is parsed.
 */
export function parseLines(
  lines: readonly Line[],
  path: string,
  report: ReadReport,
  classify: (line: Line) => Peeked = peek,
): LogRecord[] {
  const records: LogRecord[] = [];
  /** For each command whose latest parsed update is a snapshot, the snapshots since. */
  const skipped = new Map<string, Line[]>();
  const lastBlocks = new Map<string, Span>();

  const parse = (line: Line): Fields | null => {
    const fields = recordOn(line, path, report);
    if (!fields || !isNoise(fields)) return fields;
    report.ignored++;
    return null;
  };
  const parseLastSnapshot = (stepId: string): void => {
    for (const line of skipped.get(stepId)?.reverse() ?? []) {
      const fields = parse(line);
      if (!fields) continue;
      // It comes after other steps' later updates, which does no harm: its own step has its place already.
      records.push({ fields, ordinal: line.ordinal });
      return;
    }
  };

  for (const line of lines) {
    const peeked = classify(line);
    if (peeked.type === 'noise') {
      report.ignored++;
      continue;
    }
    const run = peeked.type === 'snapshot' && skipped.get(peeked.stepId);
    if (run) {
      run.push(line);
      continue;
    }
    if (peeked.type === 'block' && peeked.replay && sameBytes(peeked.block, lastBlocks.get(peeked.stepId))) continue;
    const fields = parse(line);
    if (!fields) continue;

    const event = fieldsOf(fieldsOf(fields.event).agentEvent);
    const stepId = idOf(event.stepId);
    if (stepId !== null) {
      if (event.kind !== TERMINAL) parseLastSnapshot(stepId);
      if (peeked.type === 'snapshot') skipped.set(stepId, []);
      else skipped.delete(stepId);
      if (peeked.type === 'block') lastBlocks.set(stepId, peeked.block);
      else lastBlocks.delete(stepId);
    }
    records.push({ fields, ordinal: line.ordinal });
  }
  for (const stepId of skipped.keys()) parseLastSnapshot(stepId);
  return records;
}

function sameBytes(a: Span, b: Span | undefined): boolean {
  return b !== undefined && a.buffer.compare(b.buffer, b.start, b.end, a.start, a.end) === 0;
}
