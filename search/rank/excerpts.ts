import type { Corpus } from '../index/corpus.js';
import { BULK, TITLE } from '../index/documents.js';
import type { Occurrences } from '../index/occurrences.js';
import type { Evidence } from './evidence.js';
import type { Mark } from './snippet.js';

const MATCHES_PER_HIT = 3;

/** A document to cut a snippet from. */
export interface Excerpt {
  readonly sessionNo: number;
  readonly seq: number;
  readonly field: number;
  readonly marks: readonly Mark[];
  /** For one without marks: the piece of the entry's `text` to show. */
  readonly pieceOf?: (text: string) => string;
}

/** For each of a session's best entries, its own text or its output: whichever has more of the query. */
export function chooseExcerpts(
  corpus: Corpus,
  session: number,
  evidence: readonly Evidence[],
  entryScores: Float64Array,
): Excerpt[] {
  const { documents, entryOf, firstDocuments, sessionNos } = corpus;
  const scoreOf = (document: number): number => entryScores[entryOf[document] as number] ?? 0;
  const matching: number[] = [];
  const end = firstDocuments[session + 1] as number;
  for (let document = firstDocuments[session] as number; document < end; document++) {
    if (scoreOf(document) > 0 && (documents.field[document] as number) !== TITLE) matching.push(document);
  }
  // An entry has at most two documents.
  const best = matching.sort((a, b) => scoreOf(b) - scoreOf(a) || a - b).slice(0, 2 * MATCHES_PER_HIT);
  const candidates = best.map((document) => {
    const start = (documents.end[document] as number) - (documents.length[document] as number);
    const marks = evidence.flatMap(({ occurrences }, clause) => marksIn(document, start, occurrences, clause));
    const clauses = new Set(marks.map((mark) => mark.clause)).size;
    return {
      sessionNo: sessionNos[session] as number,
      seq: documents.seq[document] as number,
      field: documents.field[document] as number,
      marks,
      clauses,
    };
  });
  const shown = new Set<number>();
  return [...new Set(candidates.map(({ seq }) => seq))]
    .slice(0, MATCHES_PER_HIT)
    .map((seq) => candidates.filter((each) => each.seq === seq).reduce((a, b) => (b.clauses > a.clauses ? b : a)))
    .filter(({ field, marks }) => {
      // Output that only repeats the words already shown tells nothing new, and is slow to fetch.
      const before = shown.size;
      for (const { clause } of marks) shown.add(clause);
      return !(field & BULK) || shown.size > before;
    });
}

function marksIn(document: number, start: number, found: Occurrences, clause: number): Mark[] {
  const at = found.documents.indexOf(document);
  const marks: Mark[] = [];
  for (let n = found.froms[at] ?? 0; n < (found.tos[at] ?? 0); n++) {
    marks.push({ clause, first: (found.starts[n] as number) - start, length: found.lengths[n] as number });
  }
  return marks;
}
