import { analyse, isPlain, keyOf } from '../text/terms.js';
import { hashOfUnits } from '../text/words.js';
import { WordTable } from './word-table.js';

/** Marks a term that shares the position of the next one: a whole word, before its parts. */
export const STACKED = 1 << 30;

/** The term that is being looked up. */
let spelling = new Uint16Array(256);

/** Numbers the terms of one segment, and remembers what each word became, so that a word is analysed once. */
export class Vocabulary {
  /** By term number. */
  readonly keys: string[] = [];
  /** For each word that is not one term: the count of its terms, and their numbers. The first stands for no terms. */
  readonly lists: number[] = [0];
  /**
   * What `find` answers, by the word as it is written. A term that is no plain word is here too, under its spelling and
   * its span with a space between them, which no word has.
   */
  readonly #words = new WordTable();

  /** One more than the number of the word's only term, or else the complement (`~`) of its place in `lists`. */
  find(text: string, units: Uint16Array, start: number, end: number, hash: number): number {
    return this.#words.get(units, start, end, hash) || this.#add(text.slice(start, end), hash);
  }

  #add(word: string, hash: number): number {
    const found = isPlain(word) ? this.keys.push(keyOf(word, 1)) : this.#analysed(word);
    this.#words.add(word, hash, found);
    return found;
  }

  #analysed(word: string): number {
    const { parts, whole } = analyse(word);
    if (parts.length === 0) return ~0;
    if (parts.length === 1) return this.#number(whole, 1) + 1;
    const place = this.lists.length;
    this.lists.push(parts.length + 1, this.#number(whole, parts.length) | STACKED);
    for (const part of parts) this.lists.push(this.#number(part, 1));
    return ~place;
  }

  #number(surface: string, span: number): number {
    const name = span === 1 && isPlain(surface) ? surface : `${surface} ${span}`;
    if (name.length > spelling.length) spelling = new Uint16Array(2 * name.length);
    for (let n = 0; n < name.length; n++) spelling[n] = name.charCodeAt(n);
    const hash = hashOfUnits(spelling, 0, name.length);
    const known = this.#words.get(spelling, 0, name.length, hash);
    if (known > 0) return known - 1;
    this.#words.add(name, hash, this.keys.push(keyOf(surface, span)));
    return this.keys.length - 1;
  }
}
