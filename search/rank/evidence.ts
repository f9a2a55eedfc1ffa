import type { Database } from '../../sinks/duckdb/engine.js';
import type { Corpus } from '../index/corpus.js';
import { findOccurrences, locate, type Occurrences } from '../index/occurrences.js';
import { union } from '../index/stretches.js';
import { type Clause, clauseOf, loneWord, splitClause } from '../text/clauses.js';
import { type Query, replaceWords } from '../text/parse-query.js';
import { isPastedLine } from '../text/pasted-lines.js';
import { analyse } from '../text/terms.js';
import type { SessionScores } from './conversation.js';
import { likeliest } from './likeliest.js';
import { findNamedSession } from './named-session.js';
import { findNearWords, type NearWord } from './spelling.js';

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
  /** For the words that are near a typed one: where that one occurs. */
  readonly corrects?: Occurrences;
}

export type ScoredClause = Evidence & SessionScores;

export interface QueryEvidence {
  readonly evidence: readonly Evidence[];
  /** Where the words after NOT occur. */
  readonly excluded: Occurrences;
  /** The query with each slip replaced by the likeliest of the words that were looked up for it. */
  readonly suggestion: string | null;
  /** Likewise, with only the corrections that are clear. */
  readonly corrected: string | null;
  /** The query as a session could have it word for word: only its unknown words are replaced. */
  readonly wording: string;
  /** The session whose id the query is. */
  readonly named: number | undefined;
}

/** A clause that is yet to be looked up. */
type StandIn = Omit<Evidence, 'occurrences'>;

/** Looks up a query's clauses, and then what can stand in for each one that no session has, or that may be a slip. */
export async function lookUp(db: Database, loading: Promise<Corpus>, query: Query): Promise<QueryEvidence> {
  const [found, named] = await Promise.all([
    findOccurrences(db, loading, [...query.clauses.map(({ patterns }) => patterns), query.excluded]),
    query.plain ? undefined : findNamedSession(db, loading, query.text),
  ]);
  const corpus = await loading;
  let round = query.clauses.map(
    (clause, n): Evidence => ({
      clause,
      occurrences: found[n] as Occurrences,
      need: needOf(clause, query),
      guessed: false,
    }),
  );
  // An id is neither corrected nor split: other sessions have its pieces by chance.
  const isLiteral = query.plain || named !== undefined;
  const isPasted = isPastedLine(query.text);
  const typed = round.flatMap((each) => {
    const word = loneWord(each.clause);
    // What a program printed has no slips, and neither has a name that was found.
    const isSettled = !isAbsent(each) && (isPasted || each.need === 'optional' || word?.parts.length !== 1);
    return word && !isLiteral && !isSettled ? { word: word.whole, occurrences: each.occurrences } : [];
  });
  const nearWords = await findNearWords(db, corpus, typed);

  const evidence: Evidence[] = [];
  // A phrase splits into words, a path into names, and a name into its parts, so there are few rounds.
  while (round.length > 0) {
    const standIns = round.flatMap((each) => {
      const isMissed = isAbsent(each) && !isLiteral;
      const near = nearWords.get(loneWord(each.clause)?.whole ?? '');
      const pieces = isMissed && !near ? piecesOf(each) : [];
      evidence.push(
        isMissed && (near || pieces.length > 0 || each.clause.required) ? { ...each, need: 'replaced' } : each,
      );
      // It takes the slip's place, since clauses that follow one another score for standing together.
      if (near) evidence.push(...withoutRepeats([correctionOf(corpus, each, near)], [...round, ...evidence]));
      return pieces;
    });
    const fresh = withoutRepeats(standIns, evidence);
    const patterns = fresh.map(({ clause }) => clause.patterns);
    const places = await findOccurrences(db, corpus, patterns);
    round = fresh.map((standIn, n) => ({ ...standIn, occurrences: places[n] as Occurrences }));
  }

  const places = evidence.map(({ occurrences }) => occurrences);
  const corrections = new Map([...nearWords].map(([word, near]) => [word, likeliest(corpus, near, places)]));
  const correct = (isWanted: (word: string) => boolean | undefined): string | null =>
    replaceWords(query.text, (word) => (isWanted(word) ? corrections.get(word)?.word : undefined));
  const unknown = new Set(typed.flatMap(({ word, occurrences }) => (occurrences.documents.length === 0 ? word : [])));
  return {
    evidence,
    excluded: found.at(-1) as Occurrences,
    suggestion: correct(() => true),
    corrected: correct((word) => corrections.get(word)?.isClear),
    wording: correct((word) => unknown.has(word)) ?? query.text,
    named,
  };
}

function needOf(clause: Clause, { dates }: Query): Evidence['need'] {
  if (clause.required) return 'required';
  return dates.words.has(loneWord(clause)?.whole ?? ' ') ? 'optional' : 'wanted';
}

function isAbsent({ need, occurrences }: Evidence): boolean {
  return need !== 'optional' && occurrences.documents.length === 0;
}

/** Any of the near words will do. The typed word is among them if it occurs, so that its sessions lose nothing to theirs. */
function correctionOf(corpus: Corpus, slip: Evidence, near: readonly NearWord[]): Evidence {
  const patterns = near.flatMap(({ word }) => clauseOf(analyse(word)).patterns);
  return {
    clause: { patterns: isAbsent(slip) ? patterns : [...slip.clause.patterns, ...patterns], required: false },
    occurrences: locate(corpus, union([slip, ...near].map(({ occurrences }) => occurrences))),
    need: isAbsent(slip) ? 'wanted' : 'optional',
    guessed: true,
    corrects: slip.occurrences,
  };
}

function piecesOf({ clause, guessed }: Evidence): StandIn[] {
  // A pasted path is often longer than the one that was logged, so its names count as typed.
  const isPath = !loneWord(clause) && !clause.required;
  return splitClause(clause).map((part) => ({ clause: part, need: 'wanted', guessed: guessed || !isPath }));
}

function withoutRepeats<Each extends StandIn>(standIns: readonly Each[], known: readonly Evidence[]): Each[] {
  const seen = new Set(known.map(({ clause }) => JSON.stringify(clause)));
  const byClause = new Map(standIns.map((standIn) => [JSON.stringify(standIn.clause), standIn]));
  return [...byClause].flatMap(([key, standIn]) => (seen.has(key) ? [] : [standIn]));
}
