import type { Findings } from '../../pipeline/findings.js';
import type { Fields } from '../fields.js';
import { recordOn } from '../json-record.js';
import type { Line } from '../lines.js';
import { isNoise } from './noise.js';
import { type Peeked, peek } from './peek.js';

export interface LogRecord {
  readonly fields: Fields;
  readonly ordinal: number;
}

// Snapshots wait as raw bytes, up to about this many.
const MAX_HELD_BYTES = 8 * 2 ** 20;

/**
 * Parses the lines of a log that can affect its rows.
 *
 * Most of a large log is snapshots of running commands. Of each run of them only two count, the first for the step's
 * place and the last for its content, so the rest are never parsed. With a `classify` that knows nothing, all are.
 */
export async function* parseLog(
  batches: AsyncIterable<Line[]>,
  path: string,
  findings: Findings,
  classify: (line: Line) => Peeked = peek,
): AsyncIterable<LogRecord[]> {
  const held = new Map<string, Line[]>();
  let heldBytes = 0;

  const parse = (line: Line): LogRecord | null => {
    const fields = recordOn(line, path, findings);
    return fields && { fields, ordinal: line.ordinal };
  };
  const takeIntact = (take: () => Line | undefined): LogRecord[] => {
    for (let line = take(); line; line = take()) {
      const record = parse(line);
      if (record) return [record];
    }
    return [];
  };
  const release = (records: LogRecord[]): void => {
    if (held.size === 0) return;
    const ends = [...held.values()].flatMap((lines) => [
      ...takeIntact(() => lines.shift()),
      ...takeIntact(() => lines.pop()),
    ]);
    for (const record of ends.sort((a, b) => a.ordinal - b.ordinal)) records.push(record);
    held.clear();
    heldBytes = 0;
  };

  for await (const lines of batches) {
    const records: LogRecord[] = [];
    for (const line of lines) {
      const peeked = classify(line);
      if (peeked.type === 'snapshot') {
        const run = held.get(peeked.stepId) ?? [];
        held.set(peeked.stepId, run);
        run.push(line);
        // A line keeps its whole chunk alive.
        heldBytes += Math.max(
          line.bytes.length,
          run.at(-2)?.bytes.buffer === line.bytes.buffer ? 0 : line.bytes.buffer.byteLength,
        );
        if (heldBytes > MAX_HELD_BYTES) release(records);
        continue;
      }
      const record = peeked.type === 'noise' ? null : parse(line);
      if (peeked.type === 'noise' || (record && isNoise(record.fields))) findings.ignored++;
      else if (record) {
        release(records);
        records.push(record);
      }
    }
    if (records.length > 0) yield records;
  }
  const rest: LogRecord[] = [];
  release(rest);
  if (rest.length > 0) yield rest;
}
