import type { ReadReport } from '../../pipeline/read-report.js';
import type { Fields } from '../io/fields.js';
import { JSON_DAMAGE, parseRecord } from '../io/json-record.js';
import { type Line, lineText, reportTooLong } from '../io/lines.js';

const HEADER = 'AUI_EVENTS_V1';
const NOT_BASE64 = /[^A-Za-z0-9+/=]|=[^=]/;

/** The record on a line of a task log. Null, with a problem if it is one, when there is none. */
export function taskRecordOn(line: Line, path: string, report: ReadReport): Fields | null {
  if (line.tooLong) {
    reportTooLong(path, line, report);
    return null;
  }
  const text = lineText(line);
  if (text === '' || text === HEADER || (!line.ended && HEADER.startsWith(text))) return null;
  if (/^AUI_EVENTS_V\d+$/.test(text)) {
    report.damage(
      path,
      line.number,
      'unknown-version',
      `the header is not ${HEADER}; the records were read as if it were`,
    );
    return null;
  }
  const bytes = Buffer.from(text, 'base64');
  // The decoder skips whatever is not base64. Encoding again tells, faster than a regular expression, that there was none.
  if (bytes.toString('base64') !== text && NOT_BASE64.test(text)) {
    const detail = text.includes('\r') ? 'lines end in CR alone, not in LF or CRLF' : 'not a line of base64';
    report.damage(path, line.number, 'bad-base64', detail);
    return null;
  }
  const record = parseRecord(bytes.toString());
  if (typeof record !== 'string') return record;
  if (line.ended || record !== 'bad-json') report.damage(path, line.number, record, JSON_DAMAGE[record]);
  return null;
}
