import type { Findings } from '../../pipeline/findings.js';
import type { Fields } from '../fields.js';
import { JSON_DAMAGE, parseRecord } from '../json-record.js';
import { type Line, lineText, reportTooLong } from '../lines.js';

const HEADER = 'AUI_EVENTS_V1';
const NOT_BASE64 = /[^A-Za-z0-9+/=]|=[^=]/;

/** The record on a line of a task log. Null, with a problem if it is one, when there is none. */
export function taskRecordOn(line: Line, path: string, findings: Findings): Fields | null {
  if (line.tooLong) {
    reportTooLong(path, line, findings);
    return null;
  }
  const text = lineText(line);
  if (text === '' || text === HEADER || (!line.ended && HEADER.startsWith(text))) return null;
  if (/^AUI_EVENTS_V\d+$/.test(text)) {
    findings.damage(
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
    findings.damage(path, line.number, 'bad-base64', 'not a line of base64');
    return null;
  }
  const record = parseRecord(bytes.toString());
  if (typeof record !== 'string') return record;
  if (line.ended || record !== 'bad-json') findings.damage(path, line.number, record, JSON_DAMAGE[record]);
  return null;
}
