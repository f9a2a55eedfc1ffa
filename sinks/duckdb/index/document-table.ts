import type { NumberedDocument } from './documents.js';

const WIDTH = 4;
const FIELD_BITS = 5;

/** The numbers that record a document whose words end before position `end`. */
export function documentRecord({ indexNo, seq, field, time }: NumberedDocument, end: number): number[] {
  return [end, indexNo, seq * 2 ** FIELD_BITS + field, time];
}

/**
 * The documents of all segments, with positions that run on from one segment to the next.
 * One unused position follows each document, so that no phrase runs from one into another.
 */
export class DocumentTable {
  readonly #numbers: Uint32Array;
  readonly count: number;
  /** The first position of each segment, in the order given. */
  readonly bases: number[] = [];

  constructor(segments: readonly Uint8Array[]) {
    const bytes = new Uint8Array(segments.reduce((sum, segment) => sum + segment.length, 0));
    const numbers = new Uint32Array(bytes.buffer);
    let at = 0;
    for (const segment of segments) {
      const base = at === 0 ? 0 : (numbers[at - WIDTH] as number) + 1;
      this.bases.push(base);
      bytes.set(segment, 4 * at);
      for (const end = at + segment.length / 4; at < end; at += WIDTH) (numbers[at] as number) += base;
    }
    this.#numbers = numbers;
    this.count = at / WIDTH;
  }

  /** The document that holds a position, which is `from` or a later one. */
  find(position: number, from: number): number {
    let low = from;
    let step = 1;
    for (; low + step < this.count && this.end(low + step - 1) <= position; step *= 2) low += step;
    for (step >>= 1; step > 0; step >>= 1)
      if (low + step < this.count && this.end(low + step - 1) <= position) low += step;
    return low;
  }

  start(document: number): number {
    return document === 0 ? 0 : this.end(document - 1) + 1;
  }

  end(document: number): number {
    return this.#numbers[document * WIDTH] as number;
  }

  length(document: number): number {
    return this.end(document) - this.start(document);
  }

  indexNo(document: number): number {
    return this.#numbers[document * WIDTH + 1] as number;
  }

  seq(document: number): number {
    return (this.#numbers[document * WIDTH + 2] as number) >>> FIELD_BITS;
  }

  field(document: number): number {
    return (this.#numbers[document * WIDTH + 2] as number) & (2 ** FIELD_BITS - 1);
  }

  time(document: number): number {
    return this.#numbers[document * WIDTH + 3] as number;
  }
}
