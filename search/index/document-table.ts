import type { NumberedDocument } from './documents.js';
import { UnsoundIndex } from './unsound.js';

/** A document, and where its words lie in its segment. */
export interface PlacedDocument extends Omit<NumberedDocument, 'text'> {
  readonly length: number;
  /** The position after its last word. It is left unused, so that no phrase runs into the next document. */
  readonly end: number;
}

const WIDE = ['end', 'length', 'indexNo', 'seq', 'time'] as const;
const NARROW = ['field', 'inConversation'] as const;
const DOCUMENT_BYTES = 4 * WIDE.length + NARROW.length;

/** The documents of all segments, a column for each field, with positions that run on from one segment to the next. */
export type DocumentTable = Readonly<
  Record<(typeof WIDE)[number], Uint32Array> & Record<(typeof NARROW)[number], Uint8Array>
>;

/** Column after column, so that a search can use them without visiting each document. */
export function packDocuments(documents: readonly PlacedDocument[]): Uint8Array<ArrayBuffer> {
  const packed = new Uint8Array(DOCUMENT_BYTES * documents.length);
  const wide = new Uint32Array(packed.buffer, 0, WIDE.length * documents.length);
  let at = 0;
  for (const column of WIDE) for (const document of documents) wide[at++] = document[column];
  at = wide.byteLength;
  for (const column of NARROW) for (const document of documents) packed[at++] = document[column];
  return packed;
}

/** `bases` has the first position of each segment. */
export function unpackDocuments(segments: readonly Uint8Array[]): { documents: DocumentTable; bases: number[] } {
  const counts = segments.map((segment) => segment.length / DOCUMENT_BYTES);
  if (!counts.every(Number.isInteger)) throw new UnsoundIndex('a table of documents is cut');
  const total = counts.reduce((sum, count) => sum + count, 0);
  const documents = Object.fromEntries([
    ...WIDE.map((column) => [column, new Uint32Array(total)]),
    ...NARROW.map((column) => [column, new Uint8Array(total)]),
  ]) as DocumentTable;
  const { end } = documents;
  let first = 0;
  const bases = segments.map((segment, n) => {
    const count = counts[n] as number;
    let at = 0;
    for (const column of [...WIDE, ...NARROW]) {
      const { buffer, BYTES_PER_ELEMENT: width } = documents[column];
      new Uint8Array(buffer).set(segment.subarray(at, at + width * count), width * first);
      at += width * count;
    }
    const base = first === 0 ? 0 : (end[first - 1] as number) + 1;
    raise(end.subarray(first, first + count), base);
    first += count;
    return base;
  });
  return { documents, bases };
}

function raise(positions: Uint32Array, base: number): void {
  for (let n = 0; base > 0 && n < positions.length; n++) (positions[n] as number) += base;
}
