import { type Fields, fieldsOf } from './fields.js';
import { type FileState, fileState } from './files.js';
import { parseRecord } from './json-record.js';
import { readSlice } from './slice.js';

const HEAD_BYTES = 2 ** 20;
const TAIL_BYTES = 24 * 2 ** 20;
const OPENING_BYTES = 2 ** 18;

/** A log for a reader that has little time: of a long one, only the two ends. Null if there is none. */
export function withinReach(path: string | null | undefined): FileState | null {
  const file = path ? fileState(path) : null;
  if (!file?.exists) return null;
  if (file.size <= HEAD_BYTES + TAIL_BYTES) return file;
  return { ...file, excerpt: [readSlice(file.path, HEAD_BYTES), Buffer.from('\n'), readSlice(file.path, -TAIL_BYTES)] };
}

/** The records that a log of JSON lines begins with. */
export function openingRecords(path: string | null | undefined): Fields[] {
  if (!path || !fileState(path).exists) return [];
  const lines = readSlice(path, OPENING_BYTES).toString().split('\n');
  return lines.map((line) => fieldsOf(parseRecord(line)));
}
