import { analyse, keyOf } from '../text/terms.js';
import { nextHashA, nextHashB, WordTable } from './word-table.js';

/** Marks a term that shares the position of the next one: a whole word, before its parts. */
export const STACKED = 1 << 30;

/** Numbers the terms of one segment, and remembers what each word became, so that a word is analysed once. */
export class Vocabulary {
  /** By term number. */
  readonly keys: string[] = [];
  /** For each word that is not one term: the count of its terms, and their numbers. The first stands for no terms. */
  readonly lists: number[] = [0];
  /** Holds words as written, and terms. */
  readonly #table = new WordTable();

  /** One more than the number of the word's only term, or else the complement (`~`) of its place in `lists`. */
  find(text: string, start: number, end: number, a: number, b: number): number {
    return this.#table.get(a, b) || this.#add(text.slice(start, end), a, b);
  }

  #add(word: string, a: number, b: number): number {
    const { parts, whole } = analyse(word);
    let found = ~0;
    if (parts.length === 1) found = this.#number(whole, 1) + 1;
    else if (parts.length > 1) {
      found = ~this.lists.length;
      this.lists.push(parts.length + 1, this.#number(whole, parts.length) | STACKED);
      for (const part of parts) this.lists.push(this.#number(part, 1));
    }
    this.#table.add(a, b, found);
    return found;
  }

  #number(surface: string, span: number): number {
    // Starting from the span keeps terms apart from each other, and from words.
    let a = nextHashA(-span, 0);
    let b = nextHashB(-span, 0);
    for (let n = 0; n < surface.length; n++) {
      a = nextHashA(a, surface.charCodeAt(n));
      b = nextHashB(b, surface.charCodeAt(n));
    }
    const known = this.#table.get(a, b);
    if (known !== 0) return known - 1;
    this.#table.add(a, b, this.keys.push(keyOf(surface, span)));
    return this.keys.length - 1;
  }
}
