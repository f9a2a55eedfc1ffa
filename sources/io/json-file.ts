import { readFileSync } from 'node:fs';
import type { ReadReport } from '../../pipeline/read-report.js';
import type { Fields } from './fields.js';
import { type FileState, tryReading } from './files.js';
import { JSON_DAMAGE, parseRecord } from './json-record.js';
import { inMiB, MAX_LINE_BYTES } from './limits.js';

/** The object in a small JSON file. Null if the file is absent or blank, or, with a problem, if it cannot be read. */
export function readJsonFile(file: FileState, report: ReadReport): Fields | null {
  if (file.size > MAX_LINE_BYTES) {
    report.damage(file.path, null, 'file-too-large', `the file is larger than the limit of ${inMiB(MAX_LINE_BYTES)}`);
    return null;
  }
  const text = tryReading(file, report, () => readFileSync(file.path, 'utf8'))?.trim();
  const record = text ? parseRecord(text) : null;
  if (typeof record !== 'string') return record;
  report.damage(file.path, null, record, JSON_DAMAGE[record]);
  return null;
}
