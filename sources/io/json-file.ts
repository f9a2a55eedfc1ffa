import type { ReadReport } from '../../pipeline/read-report.js';
import type { Fields } from './fields.js';
import { type FileState, readWhole } from './files.js';
import { JSON_DAMAGE, parseRecord } from './json-record.js';
import { MAX_LINE_BYTES } from './limits.js';

/** The object in a small JSON file. Null if the file is absent or blank, or, with a problem, if it cannot be read. */
export function readJsonFile(file: FileState, report: ReadReport): Fields | null {
  const text = readWhole(file, MAX_LINE_BYTES, report)?.toString().trim();
  report.projectUnread ||= text === '';
  const record = text ? parseRecord(text) : null;
  if (typeof record !== 'string') return record;
  report.damage(file.path, null, record, JSON_DAMAGE[record]);
  return null;
}
