import type { ReadReport } from '../../pipeline/read-report.js';
import { withoutBase64 } from './base64.js';
import { readChunks } from './chunks.js';
import type { Fields } from './fields.js';
import type { FileState } from './files.js';
import { recordOn } from './json-record.js';
import { MAX_LINE_BYTES } from './limits.js';
import { splitLines } from './lines.js';

export type LineParser = typeof recordOn;

/**
 * Hands each record of a JSON Lines file to `take`, without its images. Damage goes to `report`.
 * It yields after each batch of lines, so that a reader can give signals and timers their turn.
 */
export function* readRecords(
  file: FileState,
  report: ReadReport,
  take: (record: Fields, ordinal: number) => void,
  parse: LineParser = recordOn,
): Iterable<void> {
  if (!file.exists) return;
  try {
    for (const lines of splitLines(file.excerpt ?? readChunks(file.path), MAX_LINE_BYTES, withoutBase64)) {
      for (const line of lines) {
        const record = parse(line, file.path, report);
        if (record) take(record, line.ordinal);
      }
      yield;
    }
  } catch (error) {
    report.unreadable(file.path, error);
  }
}
