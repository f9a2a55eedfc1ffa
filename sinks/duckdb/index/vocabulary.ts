import { analyse, keyOf, MAX_WORD } from './terms.js';

/** Marks a term that shares the position of the next one: a whole word, before its parts. */
export const STACKED = 1 << 30;

/** Numbers the terms of one segment, and remembers what each word became, so that a word is analysed once. */
export class Vocabulary {
  /** By term number. */
  readonly keys: string[] = [];
  /** For each word met: its length, its characters, the count of its terms, and their numbers. */
  records = new Int32Array(1 << 16);
  #used = 1;
  /** Open addressing: pairs of a word's hash and where its record starts. A word is looked up without copying it. */
  #slots = new Int32Array(2 << 12);
  #words = 0;
  readonly #parts = new Map<string, number>();

  /** Grows with the memory held. */
  get size(): number {
    return this.#used + 24 * this.keys.length;
  }

  /** Where in `records` the count of this word's terms stands. */
  find(text: string, start: number, end: number, hash: number): number {
    const length = Math.min(end - start, MAX_WORD);
    const slots = this.#slots;
    const records = this.records;
    const mask = slots.length - 2;
    for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 2) & mask) {
      const record = slots[slot + 1] as number;
      if (record === 0) return this.#add(text, start, length, hash, slot);
      if (slots[slot] !== hash || records[record] !== length) continue;
      let same = 0;
      while (same < length && records[record + 1 + same] === text.charCodeAt(start + same)) same++;
      if (same === length) return record + 1 + length;
    }
  }

  #add(text: string, start: number, length: number, hash: number, slot: number): number {
    if (this.#used + 4 * MAX_WORD > this.records.length) {
      const larger = new Int32Array(2 * this.records.length);
      larger.set(this.records);
      this.records = larger;
    }
    const { records } = this;
    const record = this.#used;
    let at = record;
    records[at++] = length;
    for (let n = 0; n < length; n++) records[at++] = text.charCodeAt(start + n);
    const countAt = at++;
    // Rebuilt from its characters: a slice of `text` would keep all of the text alive.
    const { parts, whole } = analyse(String.fromCharCode.apply(null, records.subarray(record + 1, countAt) as never));
    if (parts.length > 1) records[at++] = this.#number(whole, parts.length) | STACKED;
    for (const part of parts) records[at++] = this.#number(part, 1);
    records[countAt] = at - countAt - 1;
    this.#used = at;

    this.#slots[slot] = hash;
    this.#slots[slot + 1] = record;
    if (++this.#words * 4 > this.#slots.length) this.#spread();
    return countAt;
  }

  #number(surface: string, span: number): number {
    const name = span === 1 ? surface : `${surface} ${span}`;
    let number = this.#parts.get(name);
    if (number === undefined) {
      number = this.keys.push(keyOf(surface, span)) - 1;
      this.#parts.set(name, number);
    }
    return number;
  }

  #spread(): void {
    const old = this.#slots;
    const slots = new Int32Array(4 * old.length);
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      const hash = old[from] as number;
      let slot = (hash ^ (hash >>> 15)) & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = hash;
      slots[slot + 1] = old[from + 1] as number;
    }
    this.#slots = slots;
  }
}
