import { groupBy } from '../../pipeline/lists.js';
import { amongSessions } from '../../sinks/duckdb/among-sessions.js';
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
  const column = field & BULK ? bulkColumnOf(kindOf(field)) : 'text';
  return column === 'text' ? 'text, summary, tool, path' : column;
}

/** Fetches the text of each excerpt, and cuts its snippet. */
export async function readMatches(db: Database, excerpts: readonly Excerpt[]): Promise<Map<Excerpt, SearchMatch>> {
  const batches = [...groupBy(excerpts, columnsOf)].map(([columns, wanted]) => readBatch(db, columns, wanted));
  return new Map((await Promise.all(batches)).flat());
}

async function readBatch(db: Database, columns: string, wanted: readonly Excerpt[]): Promise<[Excerpt, SearchMatch][]> {
  // A view would take longer to bind than the rows take to pick.
  const steps = await db.rowsApart<MatchedRow>(`
    SELECT session_no, seq, entry_id, kind, ${columns} FROM _etl.steps
    WHERE ${amongSessions(wanted.map(({ sessionNo }) => sessionNo))}
      AND list_contains([${wanted.map(({ sessionNo, seq }) => placeOf(sessionNo, seq)).join()}], session_no::BIGINT * ${SEQS} + seq)`);
  const stepOf = new Map(steps.map((step) => [placeOf(step.session_no, step.seq), step]));
  return wanted.map((excerpt) => {
    const step = stepOf.get(placeOf(excerpt.sessionNo, excerpt.seq)) as MatchedRow;
    return [excerpt, matchOf(excerpt, step)];
  });
}

function placeOf(sessionNo: number, seq: number): number {
  return sessionNo * SEQS + seq;
}

function matchOf({ marks, pieceOf, field }: Excerpt, step: MatchedRow): SearchMatch {
  const text = pieceOf?.(step.text ?? '') ?? readable(searchableText(step)[field & BULK ? 'bulk' : 'own']);
  const inOrder = marks.toSorted((a, b) => a.first - b.first);
  return { entry_id: step.entry_id, seq: step.seq, kind: step.kind, ...snippetOf(text, inOrder) };
}
