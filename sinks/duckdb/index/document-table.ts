import type { NumberedDocument } from './documents.js';

const WIDTH = 4;
const FIELD_BITS = 5;

/** The numbers that record a document whose words end before position `end`. */
export function documentRecord({ indexNo, seq, field, time }: NumberedDocument, end: number): number[] {
  return [end, indexNo, seq * 2 ** FIELD_BITS + field, time];
}

/** The documents of a segment. One unused position follows each, so that no phrase runs from one into the next. */
export class DocumentTable {
  readonly #numbers: Uint32Array;
  readonly count: number;

  constructor(bytes: Uint8Array) {
    // Copied, because a view needs aligned bytes.
    this.#numbers = new Uint32Array(new Uint8Array(bytes).buffer);
    this.count = this.#numbers.length / WIDTH;
  }

  end(document: number): number {
    return this.#numbers[document * WIDTH] as number;
  }

  length(document: number): number {
    return this.end(document) - (document === 0 ? 0 : this.end(document - 1) + 1);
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
