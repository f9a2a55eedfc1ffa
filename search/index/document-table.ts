import type { NumberedDocument } from './documents.js';

/** A document, and where its words lie in its segment. */
export interface PlacedDocument extends Omit<NumberedDocument, 'text'> {
  readonly length: number;
  /** The position after its last word. It is left unused, so that no phrase runs into the next document. */
  readonly end: number;
}

const COLUMNS = ['end', 'length', 'indexNo', 'seq', 'field', 'time'] as const;

/** The documents of all segments, a column for each field, with positions that run on from one segment to the next. */
export type DocumentTable = { readonly [Column in (typeof COLUMNS)[number]]: Uint32Array };

/** Column after column, so that a search can use them without visiting each document. */
export function packDocuments(documents: readonly PlacedDocument[]): Uint8Array<ArrayBuffer> {
  const packed = new Uint32Array(COLUMNS.length * documents.length);
  let at = 0;
  for (const column of COLUMNS) for (const document of documents) packed[at++] = document[column];
  return new Uint8Array(packed.buffer);
}

/** `bases` has the first position of each segment. */
export function unpackDocuments(segments: readonly Uint8Array[]): { documents: DocumentTable; bases: number[] } {
  const counts = segments.map((segment) => segment.length / 4 / COLUMNS.length);
  const total = counts.reduce((sum, count) => sum + count, 0);
  const documents = Object.fromEntries(COLUMNS.map((column) => [column, new Uint32Array(total)])) as DocumentTable;
  const { end } = documents;
  let first = 0;
  const bases = segments.map((segment, n) => {
    const count = counts[n] as number;
    COLUMNS.forEach((column, c) => {
      new Uint8Array(documents[column].buffer).set(segment.subarray(4 * c * count, 4 * (c + 1) * count), 4 * first);
    });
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
