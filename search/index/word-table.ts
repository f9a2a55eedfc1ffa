/** A record is a word's hash, its value and its length, and then its characters, two to a number. */
const HEADER = 3;

/**
 * Maps words to numbers other than 0. Unlike a `Map`, it finds a word where it stands in a text, without copying it.
 * Its time goes on misses of the processor's cache, so the slots are small, and all of a word lies in one place.
 */
export class WordTable {
  /** Open addressing. Each has the place of a record, or 0 if it is free. */
  #slots = new Int32Array(1 << 14);
  #shift = 32 - 14;
  #count = 0;
  /** In the order of arrival, which keeps the common words together. */
  #records = new Int32Array(1 << 14);
  #characters = new Uint16Array(this.#records.buffer);
  #used = 1;

  /** 0 for a word that is not here. Words with the same hash are told apart by their characters. */
  get(units: Uint16Array, start: number, end: number, hash: number): number {
    const slots = this.#slots;
    const records = this.#records;
    const characters = this.#characters;
    for (let slot = this.#firstSlot(hash); slots[slot] !== 0; slot = (slot + 1) & (slots.length - 1)) {
      const record = slots[slot] as number;
      if (records[record] !== hash || records[record + 2] !== end - start) continue;
      let at = start;
      for (let stored = 2 * (record + HEADER); at < end && characters[stored] === units[at]; stored++) at++;
      if (at === end) return records[record + 1] as number;
    }
    return 0;
  }

  /** The word must not be here yet. */
  add(word: string, hash: number, value: number): void {
    const record = this.#used;
    this.#used += sizeOf(word.length);
    if (this.#used > this.#records.length) {
      const larger = new Int32Array(2 * this.#used);
      larger.set(this.#records);
      this.#records = larger;
      this.#characters = new Uint16Array(larger.buffer);
    }
    this.#records[record] = hash;
    this.#records[record + 1] = value;
    this.#records[record + 2] = word.length;
    for (let n = 0; n < word.length; n++) this.#characters[2 * (record + HEADER) + n] = word.charCodeAt(n);
    this.#place(record);
    if (++this.#count * 3 > this.#slots.length) this.#grow();
  }

  #firstSlot(hash: number): number {
    return Math.imul(hash, 0x9e3779b1 | 0) >>> this.#shift;
  }

  #place(record: number): void {
    const slots = this.#slots;
    let slot = this.#firstSlot(this.#records[record] as number);
    while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
    slots[slot] = record;
  }

  #grow(): void {
    this.#slots = new Int32Array(4 * this.#slots.length);
    this.#shift -= 2;
    for (let record = 1; record < this.#used; record += sizeOf(this.#records[record + 2] as number))
      this.#place(record);
  }
}

function sizeOf(length: number): number {
  return HEADER + ((length + 1) >> 1);
}
