import type { Database } from '../../sinks/duckdb/engine.js';
import { BULK, bulkColumnOf, kindOf, searchableText } from '../index/documents.js';
import type { SearchMatch } from '../match.js';
import { readable } from '../text/readable.js';
import type { Excerpt } from './excerpts.js';
import { snippetOf } from './snippet.js';

/** More than any session has entries. */
const SEQS = 2 ** 27;

type Step = Parameters<typeof searchableText>[0] & { session_no: number; seq: number; entry_id: string };

/** Fetching one value decompresses its column for a whole row group, so each excerpt takes only the columns it shows. */
function columnsOf({ field }: Excerpt): string {
  return field & BULK ? bulkColumnOf(kindOf(field)) : 'text, summary, tool, path';
}

/** Fetches the text of each excerpt, and cuts its snippet. */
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
  const text = readable(searchableText(step)[field & BULK ? 'bulk' : 'own']);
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
