import type { Database } from '../../sinks/duckdb/engine.js';
import { BULK, searchableText, TITLE } from '../../sinks/duckdb/index/documents.js';
import type { SearchHit, SearchMatch } from '../search-result.js';
import type { Corpus } from './corpus.js';
import type { Occurrences } from './occurrences.js';
import type { Evidence, Ranked } from './rank.js';
import { type Mark, snippetOf } from './snippet.js';

const MATCHES_PER_HIT = 3;

/** A document to cut a snippet from. */
interface Excerpt {
  readonly sessionNo: number;
  readonly seq: number;
  readonly field: number;
  readonly marks: readonly Mark[];
}

type Head = Pick<SearchHit, 'session_id' | 'source' | 'project' | 'title' | 'updated_at'> & { session_no: number };
type Step = Parameters<typeof searchableText>[0] & { session_no: number; seq: number; entry_id: string };

/** Gives ranked sessions their titles and snippets. */
export async function describeHits(
  db: Database,
  corpus: Corpus,
  ranked: readonly Ranked[],
  evidence: readonly Evidence[],
  entryScores: Float64Array,
): Promise<SearchHit[]> {
  if (ranked.length === 0) return [];
  const excerpts = ranked.map(({ session }) => chooseExcerpts(corpus, session, evidence, entryScores));
  const sessionNos = ranked.map(({ session }) => corpus.sessionNos[session] as number);
  const heads = await db.rows<Head>(`
    SELECT session_no, session_id, source, project, coalesce(title, opening) AS title, updated_at
    FROM _etl.sessions WHERE session_no IN (${sessionNos.join()})`);
  const headOf = new Map(heads.map(({ session_no, ...head }) => [session_no, head]));
  const matchOf = await readMatches(db, excerpts.flat());
  return ranked.map(({ score, partial, coverage }, n) => ({
    ...(headOf.get(sessionNos[n] as number) as Omit<Head, 'session_no'>),
    score: Number(score.toPrecision(6)),
    partial,
    coverage: Number(coverage.toFixed(3)),
    matches: excerpts[n]?.flatMap((excerpt) => matchOf.get(excerpt) ?? []) ?? [],
  }));
}

/** The better document of each of a session's best entries. */
function chooseExcerpts(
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
    if (scoreOf(document) > 0 && documents.field(document) !== TITLE) matching.push(document);
  }
  // An entry has at most two documents.
  const best = matching.sort((a, b) => scoreOf(b) - scoreOf(a) || a - b).slice(0, 2 * MATCHES_PER_HIT);
  const candidates = best.map((document) => {
    const marks = evidence.flatMap(({ occurrences }, clause) =>
      marksIn(document, documents.start(document), occurrences, clause),
    );
    const clauses = new Set(marks.map((mark) => mark.clause)).size;
    return {
      sessionNo: sessionNos[session] as number,
      seq: documents.seq(document),
      field: documents.field(document),
      marks,
      clauses,
    };
  });
  return [...new Set(candidates.map(({ seq }) => seq))]
    .slice(0, MATCHES_PER_HIT)
    .map((seq) =>
      candidates.filter((candidate) => candidate.seq === seq).reduce((a, b) => (b.clauses > a.clauses ? b : a)),
    );
}

function marksIn(document: number, start: number, { documents, starts, ends }: Occurrences, clause: number): Mark[] {
  const marks: Mark[] = [];
  for (let n = documents.indexOf(document); documents[n] === document; n++) {
    marks.push({ clause, first: (starts[n] as number) - start, length: (ends[n] as number) - (starts[n] as number) });
  }
  return marks;
}

async function readMatches(db: Database, excerpts: readonly Excerpt[]): Promise<Map<Excerpt, SearchMatch>> {
  if (excerpts.length === 0) return new Map();
  // Fetching one value decompresses its column for a whole row group, so printed text is fetched only where it is shown.
  const scans = [false, true].flatMap((bulk) => {
    const wanted = excerpts.filter(({ field }) => bulk === Boolean(field & BULK));
    if (wanted.length === 0) return [];
    return `SELECT session_no, seq, entry_id, kind, text, summary, tool, path, ${bulk ? 'output, diff' : 'NULL AS output, NULL AS diff'}
      FROM _etl.steps WHERE session_no IN (${wanted.map(({ sessionNo }) => sessionNo).join()})
        AND session_no::BIGINT * ${2 ** 27} + seq IN (${wanted.map(({ sessionNo, seq }) => sessionNo * 2 ** 27 + seq).join()})`;
  });
  const steps = await db.rows<Step>(scans.join(' UNION ALL '));
  const stepOf = new Map(steps.map((step) => [`${step.session_no} ${step.seq}`, step]));
  return new Map(
    excerpts.map((excerpt) => {
      const step = stepOf.get(`${excerpt.sessionNo} ${excerpt.seq}`) as Step;
      const text = searchableText(step)[excerpt.field & BULK ? 'bulk' : 'own'];
      const marks = excerpt.marks.toSorted((a, b) => a.first - b.first);
      return [excerpt, { entry_id: step.entry_id, seq: step.seq, kind: step.kind, ...snippetOf(text, marks) }];
    }),
  );
}
