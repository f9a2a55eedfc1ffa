import { closeSync, openSync, readSync } from 'node:fs';
import { lastSegment } from '../../pipeline/paths/logged-paths.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { MAX_FIELD_BYTES } from '../../pipeline/stages/cap.js';
import { contentText } from '../decoders/content-text.js';
import { fieldsOf, listOf, textOf } from '../io/fields.js';
import { type FileState, tryReading } from '../io/files.js';
import { parseRecord } from '../io/json-record.js';
import type { ToolResult } from './tools.js';

/** How the model is told that an output was too long, and where it is. */
const PREVIEW =
  /^(Exit code -?\d+\n)?(?:<persisted-output>\n[^\n]{0,80}? saved to: |(?:Error: )?result \([^\n]{0,120}? saved to )([^\n]+)/;

/**
 * A result with its whole output, where the log has only the start. Null if no file holds it.
 *
 * @param saved The files in the session's `tool-results`, by name. The logged path only picks one of them: it may
 * be of another machine, and a program's output can imitate it.
 */
export function withSavedOutput(
  result: ToolResult,
  saved: ReadonlyMap<string, FileState>,
  report: ReadReport,
): ToolResult | null {
  if (saved.size === 0) return null;
  const { text, details } = result;
  const [, exitLine = '', named] = PREVIEW.exec(text ?? '') ?? [];
  const path = textOf(details.persistedOutputPath) ?? named?.trim().replace(/\.$/, '');
  const file = path === undefined ? undefined : saved.get(lastSegment(path));
  const read = file && tryReading(file, report, () => endsOf(file));
  if (!file || !read?.text) return null;
  const output = blocksIn(read.text) ?? read.text;
  const streams = details.stdout === undefined ? {} : { stdout: output };
  return { ...result, text: exitLine + output, details: { ...details, ...streams }, truncated: read.isCut };
}

/** Of a huge file, twice as much of each end as the archive keeps, so that no secret that is kept is cut before redaction. */
function endsOf({ path, size }: FileState): { text: string; isCut: boolean } {
  const file = openSync(path, 'r');
  const stretch = (position: number, length: number): string => {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.toString('utf8', 0, readSync(file, buffer, 0, length, position));
  };
  try {
    if (size <= 2 * MAX_FIELD_BYTES) return { text: stretch(0, size), isCut: false };
    const [head, tail] = [stretch(0, MAX_FIELD_BYTES), stretch(size - MAX_FIELD_BYTES, MAX_FIELD_BYTES)];
    return { text: `${head}\n${tail}`, isCut: true };
  } finally {
    closeSync(file);
  }
}

/** A result that came as blocks is saved as their JSON. */
function blocksIn(text: string): string | null {
  if (!/^\[\s*\{\s*"type":\s*"text"/.test(text)) return null;
  return contentText(listOf(fieldsOf(parseRecord(`{"blocks":${text}}`)).blocks));
}
