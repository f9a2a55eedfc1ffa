/** The first of a word's two hashes, FNV-1a. */
export function nextHashA(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193);
}

/** The second, which rotates, so that it does not collide where the first does. */
export function nextHashB(hash: number, code: number): number {
  return Math.imul(((hash << 13) | (hash >>> 19)) + code, 0x9e3779b1 | 0);
}

export const FIRST_HASH = 0x2545f491 >> 1;

const WIDTH = 3;

/**
 * Maps words to numbers other than 0. A word is known by its two hashes alone: comparing characters too was much of
 * the cost of indexing. Among the words of a segment, the odds that two share all 64 bits are about 1 in 100 million.
 */
export class WordTable {
  /** Open addressing: hash, hash, value. */
  #slots = new Int32Array(WIDTH << 12);
  #shift = 32 - 12;
  #count = 0;

  /** 0 for a word that is not here. */
  get(a: number, b: number): number {
    return this.#slots[this.#slotOf(a, b) + 2] as number;
  }

  add(a: number, b: number, value: number): void {
    const slot = this.#slotOf(a, b);
    this.#slots[slot] = a;
    this.#slots[slot + 1] = b;
    this.#slots[slot + 2] = value;
    if (++this.#count * 2 * WIDTH > this.#slots.length) this.#spread();
  }

  #slotOf(a: number, b: number): number {
    const slots = this.#slots;
    let slot = (b >>> this.#shift) * WIDTH;
    while (slots[slot + 2] !== 0 && (slots[slot] !== a || slots[slot + 1] !== b)) {
      slot = slot + WIDTH === slots.length ? 0 : slot + WIDTH;
    }
    return slot;
  }

  #spread(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(4 * old.length);
    this.#shift -= 2;
    this.#count = 0;
    for (let slot = 0; slot < old.length; slot += WIDTH) {
      if (old[slot + 2] !== 0) this.add(old[slot] as number, old[slot + 1] as number, old[slot + 2] as number);
    }
  }
}
