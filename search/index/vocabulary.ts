import { analyse, keyOf } from '../text/terms.js';
import { WordTable } from './word-table.js';

/** Marks a term that shares the position of the next one: a whole word, before its parts. */
export const STACKED = 1 << 30;

/** Numbers the terms of one segment, and remembers what each word became, so that a word is analysed once. */
export class Vocabulary {
  /** By term number. */
  readonly keys: string[] = [];
  /** For each word that is not one term: the count of its terms, and their numbers. The first stands for no terms. */
  readonly lists: number[] = [0];
  /** What `find` answers, by the word as it is written. */
  readonly #words = new WordTable();
  /** Term numbers, by spelling and span. */
  readonly #terms = new Map<string, number>();

  /** One more than the number of the word's only term, or else the complement (`~`) of its place in `lists`. */
  find(text: string, units: Uint16Array, start: number, end: number, hash: number): number {
    return this.#words.get(units, start, end, hash) || this.#add(text.slice(start, end), hash);
  }

  #add(word: string, hash: number): number {
    const { parts, whole } = analyse(word);
    let found = ~0;
    if (parts.length === 1) found = this.#number(whole, 1) + 1;
    else if (parts.length > 1) {
      found = ~this.lists.length;
      this.lists.push(parts.length + 1, this.#number(whole, parts.length) | STACKED);
      for (const part of parts) this.lists.push(this.#number(part, 1));
    }
    this.#words.add(word, hash, found);
    return found;
  }

  #number(surface: string, span: number): number {
    const name = span === 1 ? surface : `${surface} ${span}`;
    let number = this.#terms.get(name);
    if (number === undefined) {
      number = this.keys.push(keyOf(surface, span)) - 1;
      this.#terms.set(name, number);
    }
    return number;
  }
}
