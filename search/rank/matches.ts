import type { Database } from '../../sinks/duckdb/engine.js';
import { BULK, bulkColumnOf, kindOf, searchableText } from '../index/documents.js';
import type { SearchMatch } from '../match.js';
import { readable } from '../text/readable.js';
import type { Excerpt } from './excerpts.js';
import { snippetOf } from './snippet.js';

/** More than any session has entries. */
const SEQS = 2 ** 27;

type MatchedRow = Parameters<typeof searchableText>[0] & { session_no: number; seq: number; entry_id: string };

/** Fetching one value decompresses its column for a whole row group, so each excerpt takes only the columns it shows. */
function columnsOf({ field }: Excerpt): string {
  return field & BULK ? bulkColumnOf(kindOf(field)) : 'text, summary, tool, path';
}

/** The text that an excerpt is cut from, and the entry's `text` as it is stored. */
type Passage = Pick<SearchMatch, 'entry_id' | 'seq' | 'kind'> & { readonly text: string; readonly stored: string };

/** Typing on, or asking for more hits, mostly shows the same entries again. An open archive never changes. */
const remembered = new WeakMap<Database, Map<string, Passage>>();
const PASSAGES_KEPT = 500;
const LONGEST_KEPT = 20_000;

/** Fetches the text of each excerpt, and cuts its snippet. */
export async function readMatches(db: Database, excerpts: readonly Excerpt[]): Promise<Map<Excerpt, SearchMatch>> {
  const known = remembered.get(db) ?? new Map<string, Passage>();
  const missing = excerpts.filter((excerpt) => !known.has(keyOf(excerpt)));
  const batches = [...new Set(missing.map(columnsOf))].flatMap((columns) =>
    halves(missing.filter((excerpt) => columnsOf(excerpt) === columns)).map((wanted) =>
      readPassages(db, columns, wanted),
    ),
  );
  const passages = new Map([...known, ...(await Promise.all(batches)).flat()]);
  remembered.set(
    db,
    new Map(
      [...passages]
        .filter(([, { text, stored }]) => Math.max(text.length, stored.length) <= LONGEST_KEPT)
        .slice(-PASSAGES_KEPT),
    ),
  );
  return new Map(excerpts.map((excerpt) => [excerpt, matchOf(excerpt, passages.get(keyOf(excerpt)) as Passage)]));
}

async function readPassages(db: Database, columns: string, wanted: readonly Excerpt[]): Promise<[string, Passage][]> {
  // The first condition skips row groups, and the second picks rows.
  const steps = await db.rowsApart<MatchedRow>(`
    SELECT session_no, seq, entry_id, kind, ${columns} FROM _etl.own_steps
    WHERE session_no IN (${[...new Set(wanted.map(({ sessionNo }) => sessionNo))].join()})
      AND list_contains([${wanted.map(({ sessionNo, seq }) => placeOf(sessionNo, seq)).join()}], session_no::BIGINT * ${SEQS} + seq)`);
  const stepOf = new Map(steps.map((step) => [placeOf(step.session_no, step.seq), step]));
  return wanted.map((excerpt) => {
    const step = stepOf.get(placeOf(excerpt.sessionNo, excerpt.seq)) as MatchedRow;
    const text = readable(searchableText(step)[excerpt.field & BULK ? 'bulk' : 'own']);
    return [keyOf(excerpt), { entry_id: step.entry_id, seq: step.seq, kind: step.kind, text, stored: step.text ?? '' }];
  });
}

function keyOf({ sessionNo, seq, field }: Excerpt): string {
  return `${sessionNo} ${seq} ${field & BULK}`;
}

/** DuckDB scans so few rows on one thread. Halves by session share at most one row group, and use two cores. */
function halves(excerpts: readonly Excerpt[]): Excerpt[][] {
  const sorted = excerpts.toSorted((a, b) => a.sessionNo - b.sessionNo);
  return sorted.length < 8 ? [sorted] : [sorted.splice(0, sorted.length >> 1), sorted];
}

function placeOf(sessionNo: number, seq: number): number {
  return sessionNo * SEQS + seq;
}

function matchOf({ marks, pieceOf }: Excerpt, { text, stored, ...entry }: Passage): SearchMatch {
  const inOrder = marks.toSorted((a, b) => a.first - b.first);
  return { ...entry, ...snippetOf(pieceOf?.(stored) ?? text, inOrder) };
}
