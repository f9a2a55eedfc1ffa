import type { Database } from '../../sinks/duckdb/engine.js';
import type { Corpus } from '../index/corpus.js';
import { findOccurrences, type Occurrences } from '../index/occurrences.js';
import { type Clause, clauseOf, loneWord, splitClause } from '../text/clauses.js';
import { type Query, replaceWords } from '../text/parse-query.js';
import { analyse } from '../text/terms.js';
import { type Correction, findCorrections } from './spelling.js';

/** A clause, and where it occurs. */
export interface Evidence {
  readonly clause: Clause;
  readonly occurrences: Occurrences;
  /**
   * A session that lacks a `required` clause is no hit, and one that lacks a `wanted` one is partial. A `replaced` clause
   * is in no session, so every hit is partial, and other clauses stand in for it.
   */
  readonly need: 'required' | 'wanted' | 'optional' | 'replaced';
  /** It was not typed: it is a correction, or a part of a name or a phrase. */
  readonly guessed: boolean;
}

export interface QueryEvidence {
  readonly evidence: readonly Evidence[];
  /** Where the words after NOT occur. */
  readonly excluded: Occurrences;
  /** The query with its unknown words replaced by the nearest known ones. */
  readonly suggestion: string | null;
  /** The query with only the clear corrections, which were looked up too. */
  readonly corrected: string | null;
}

/** A clause that is yet to be looked up. */
type StandIn = Omit<Evidence, 'occurrences'>;

/** Looks up a query's clauses, and then what can stand in for each one that no session has. */
export async function lookUp(db: Database, loading: Promise<Corpus>, query: Query): Promise<QueryEvidence> {
  const found = await findOccurrences(db, loading, [...query.clauses.map(({ patterns }) => patterns), query.excluded]);
  const corpus = await loading;
  let round = query.clauses.map(
    (clause, n): Evidence => ({
      clause,
      occurrences: found[n] as Occurrences,
      need: needOf(clause, query),
      guessed: false,
    }),
  );
  const unknown = round.filter(isAbsent).flatMap(({ clause }) => loneWord(clause)?.whole ?? []);
  const corrections: ReadonlyMap<string, Correction> =
    query.plain || unknown.length === 0 ? new Map() : await findCorrections(db, corpus, unknown);
  const clear = (word: string): string | undefined => {
    const correction = corrections.get(word);
    return correction?.isClear ? correction.word : undefined;
  };

  const evidence: Evidence[] = [];
  // A phrase splits into words, a path into names, and a name into its parts, so there are few rounds.
  while (round.length > 0) {
    const standIns = round.flatMap((each) => {
      const isMissed = isAbsent(each) && !query.plain;
      const others = isMissed ? standInsFor(each, clear) : [];
      evidence.push(others.length > 0 || (isMissed && each.clause.required) ? { ...each, need: 'replaced' } : each);
      return others;
    });
    const fresh = withoutRepeats(standIns, evidence);
    const patterns = fresh.map(({ clause }) => clause.patterns);
    const places = await findOccurrences(db, corpus, patterns);
    round = fresh.map((standIn, n) => ({ ...standIn, occurrences: places[n] as Occurrences }));
  }
  return {
    evidence,
    excluded: found.at(-1) as Occurrences,
    suggestion: replaceWords(query.text, (word) => corrections.get(word)?.word),
    corrected: replaceWords(query.text, clear),
  };
}

function needOf(clause: Clause, { dates }: Query): Evidence['need'] {
  if (clause.required) return 'required';
  return dates.words.has(loneWord(clause)?.whole ?? ' ') ? 'optional' : 'wanted';
}

function isAbsent({ need, occurrences }: Evidence): boolean {
  return need !== 'optional' && occurrences.documents.length === 0;
}

function standInsFor({ clause, guessed }: Evidence, correct: (word: string) => string | undefined): StandIn[] {
  const word = loneWord(clause);
  const correction = word && correct(word.whole);
  if (correction) return [{ clause: clauseOf(analyse(correction)), need: 'wanted', guessed: true }];
  // A pasted path is often longer than the one that was logged, so its names count as typed.
  const isPath = !word && !clause.required;
  return splitClause(clause).map((part) => ({ clause: part, need: 'wanted', guessed: guessed || !isPath }));
}

function withoutRepeats(standIns: readonly StandIn[], known: readonly Evidence[]): StandIn[] {
  const seen = new Set(known.map(({ clause }) => JSON.stringify(clause)));
  const byClause = new Map(standIns.map((standIn) => [JSON.stringify(standIn.clause), standIn]));
  return [...byClause].flatMap(([key, standIn]) => (seen.has(key) ? [] : [standIn]));
}
