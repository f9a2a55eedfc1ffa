import { STOP_WORDS } from './stop-words.js';
import { analyse, type Word } from './terms.js';
import { isIdeograph } from './words.js';

/** Words that must follow one another. */
export interface Pattern {
  readonly words: readonly Word[];
  /** Spelt as given, and not just with the same stems. */
  readonly exact: boolean;
  /** The last word may go on. */
  readonly prefix: boolean;
}

/** One thing that a session has or lacks. Any of its patterns will do. */
export interface Clause {
  readonly patterns: readonly Pattern[];
  /** A session without it is no hit at all. */
  readonly required: boolean;
}

/** The clause's word, if it is one word that is matched by its stem. */
export function loneWord({ patterns: [pattern, other] }: Clause): Word | undefined {
  return pattern && !other && !pattern.exact && !pattern.prefix ? pattern.words[0] : undefined;
}

/** A clause for one word, in any of its forms. */
export function clauseOf(word: Word): Clause {
  return { patterns: [{ words: [word], exact: false, prefix: false }], required: false };
}

/** A clause for each word of a phrase or a path, or for each part of a name that is not quoted. */
export function splitClause(clause: Clause): Clause[] {
  const [pattern, other] = clause.patterns;
  if (!pattern || other || pattern.words.some((word) => isIdeograph(word.whole))) return [];
  const pieces = loneWord(clause)?.parts.map(analyse) ?? pattern.words;
  if (pieces.length < 2) return [];
  return pieces.filter(({ whole }) => whole !== '++' && !STOP_WORDS.has(whole)).map(clauseOf);
}

export function isStopWord(clause: Clause): boolean {
  return STOP_WORDS.has(loneWord(clause)?.whole ?? '');
}

export function distinct(clauses: readonly Clause[]): Clause[] {
  return [...new Map(clauses.map((clause) => [JSON.stringify(clause), clause])).values()];
}
