import type { Database } from '../../sinks/duckdb/engine.js';
import type { Corpus } from '../index/corpus.js';
import { BULK, bulkColumnOf, kindOf, searchableText, TITLE } from '../index/documents.js';
import type { Occurrences } from '../index/occurrences.js';
import type { SearchMatch } from '../match.js';
import type { Evidence } from './rank.js';
import { type Mark, snippetOf } from './snippet.js';

const MATCHES_PER_HIT = 3;
/** More than any session has entries. */
const SEQS = 2 ** 27;

/** A document to cut a snippet from. */
export interface Excerpt {
  readonly sessionNo: number;
  readonly seq: number;
  readonly field: number;
  readonly marks: readonly Mark[];
}

type Step = Parameters<typeof searchableText>[0] & { session_no: number; seq: number; entry_id: string };

/** The better document of each of a session's best entries. */
export function chooseExcerpts(
  corpus: Corpus,
  session: number,
  evidence: readonly Evidence[],
  entryScores: Float64Array,
): Excerpt[] {
  const { documents, entryOf, firstDocuments, sessionNos } = corpus;
  const scoreOf = (document: number): number => entryScores[entryOf[document] as number] ?? 0;
  const matching: number[] = [];
  for (
    let document = firstDocuments[session] as number;
    document < (firstDocuments[session + 1] as number);
    document++
  ) {
    if (scoreOf(document) > 0 && (documents.field[document] as number) !== TITLE) matching.push(document);
  }
  // An entry has at most two documents.
  const best = matching.sort((a, b) => scoreOf(b) - scoreOf(a) || a - b).slice(0, 2 * MATCHES_PER_HIT);
  const candidates = best.map((document) => {
    const marks = evidence.flatMap(({ occurrences }, clause) =>
      marksIn(
        document,
        (documents.end[document] as number) - (documents.length[document] as number),
        occurrences,
        clause,
      ),
    );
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
      // A log that only repeats the words above it is noise, and is dear to fetch.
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

/** Fetching one value decompresses its column for a whole row group, so each excerpt takes only the columns it shows. */
function columnsOf({ field }: Excerpt): string {
  return field & BULK ? bulkColumnOf(kindOf(field)) : 'text, summary, tool, path';
}

export async function readMatches(db: Database, excerpts: readonly Excerpt[]): Promise<Map<Excerpt, SearchMatch>> {
  const batches = [...new Set(excerpts.map(columnsOf))].flatMap((columns) =>
    halves(excerpts.filter((excerpt) => columnsOf(excerpt) === columns)).map((wanted) => ({ columns, wanted })),
  );
  const reads = batches.map(async ({ columns, wanted }) => {
    // The first condition skips row groups, and the second picks rows.
    const steps = await db.rowsApart<Step>(`
      SELECT session_no, seq, entry_id, kind, ${columns} FROM _etl.own_steps
      WHERE session_no IN (${[...new Set(wanted.map(({ sessionNo }) => sessionNo))].join()})
        AND list_contains([${wanted.map(({ sessionNo, seq }) => placeOf(sessionNo, seq)).join()}], session_no::BIGINT * ${SEQS} + seq)`);
    const stepOf = new Map(steps.map((step) => [placeOf(step.session_no, step.seq), step]));
    return wanted.map(
      (excerpt) => [excerpt, matchOf(excerpt, stepOf.get(placeOf(excerpt.sessionNo, excerpt.seq)) as Step)] as const,
    );
  });
  return new Map((await Promise.all(reads)).flat());
}

/** DuckDB scans so few rows on one thread. Halves by session share at most one row group, and use two cores. */
function halves(excerpts: readonly Excerpt[]): Excerpt[][] {
  const sorted = excerpts.toSorted((a, b) => a.sessionNo - b.sessionNo);
  return sorted.length < 8 ? [sorted] : [sorted.splice(0, sorted.length >> 1), sorted];
}

function placeOf(sessionNo: number, seq: number): number {
  return sessionNo * SEQS + seq;
}

function matchOf({ field, marks }: Excerpt, step: Step): SearchMatch {
  const text = searchableText(step)[field & BULK ? 'bulk' : 'own'];
  const { entry_id, seq, kind } = step;
  return {
    entry_id,
    seq,
    kind,
    ...snippetOf(
      text,
      marks.toSorted((a, b) => a.first - b.first),
    ),
  };
}
