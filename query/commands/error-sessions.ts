import { hasTraitsSql, kindsWith } from '../../pipeline/kinds.js';
import { loadCorpus } from '../../search/index/corpus.js';
import { BULK, fieldOf } from '../../search/index/documents.js';
import { findOccurrences } from '../../search/index/occurrences.js';
import { onePattern } from '../../search/text/parse-query.js';
import { amongSessions } from '../../sinks/duckdb/among-sessions.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import type { Filter } from '../filter.js';
import { indexScopeOf } from '../search.js';
import type { KeyLine, Signature } from './error-signature.js';
import { nearnessOf } from './resemblance.js';

/** Where an entry would hold an error: a program prints one, and a person pastes one. */
export const ERROR_TEXT = `CASE WHEN kind IN ('command', 'tool') THEN output
  WHEN ${hasTraitsSql('person')} OR kind = 'failure' THEN text END`;

/** The same places in the index. */
const ERROR_FIELDS = new Set([
  ...(['command', 'tool', 'attachment'] as const).map((kind) => fieldOf(kind) | BULK),
  ...[...kindsWith('person', 'message'), 'failure' as const].map(fieldOf),
]);

/** A line that is similar to the error has most of its anchors. */
const LEAST_SHARE = 0.6;

/** A session that may hold the error. */
export interface LikelySession {
  readonly sessionNo: number;
  /** The entries that may. */
  readonly seqs: Set<number>;
  /** The largest share of a key line's anchors that one of them holds. */
  share: number;
  /** When the first and the last of them were, in epoch seconds. */
  first: number;
  last: number;
}

/** From the search index, so that no output is decompressed. The likeliest come first, and then the latest. */
export async function findCandidates(db: Database, { lines }: Signature, filter: Filter): Promise<LikelySession[]> {
  const corpus = await loadCorpus(db, await indexScopeOf(db, filter));
  const { documents, sessionNos, sessionOf, entryOf } = corpus;
  const anchors = [...new Set(lines.flatMap((line) => line.anchors))];
  const found = await findOccurrences(
    db,
    corpus,
    anchors.map((anchor) => onePattern(anchor, true, false)),
  );
  const candidates = new Map<number, LikelySession>();
  for (const line of lines) {
    const counts = new Map<number, number>();
    for (const anchor of line.anchors) {
      for (const document of found[anchors.indexOf(anchor)]?.documents ?? []) {
        counts.set(document, (counts.get(document) ?? 0) + 1);
      }
    }
    for (const [document, count] of counts) {
      const share = count / line.anchors.length;
      if (share < LEAST_SHARE || !ERROR_FIELDS.has(documents.field[document] as number)) continue;
      const sessionNo = sessionNos[sessionOf[entryOf[document] as number] as number] as number;
      const time = documents.time[document] as number;
      const candidate = candidates.get(sessionNo) ?? { sessionNo, seqs: new Set(), share, first: time, last: time };
      candidates.set(sessionNo, candidate);
      candidate.seqs.add(documents.seq[document] as number);
      candidate.share = Math.max(candidate.share, share);
      candidate.first = Math.min(candidate.first, time);
      candidate.last = Math.max(candidate.last, time);
    }
  }
  return likeliestFirst(db, [...candidates.values()], lines);
}

/**
 * An error's words are also in each session that read its source or a log, so a step that failed counts for more,
 * and most if its own cause is near to the error.
 */
async function likeliestFirst(
  db: Database,
  candidates: LikelySession[],
  lines: readonly KeyLine[],
): Promise<LikelySession[]> {
  if (candidates.length < 2) return candidates;
  const failures = await db.rows<{ session_no: number; seq: number; error: string | null }>(
    `SELECT session_no, seq, error FROM _etl.own_steps
     WHERE outcome = 'failed' AND ${amongSessions(candidates.map(({ sessionNo }) => sessionNo))}`,
  );
  const seqsOf = new Map(candidates.map(({ sessionNo, seqs }) => [sessionNo, seqs]));
  const weights = new Map<number, number>();
  for (const { session_no, seq, error } of failures) {
    if (!seqsOf.get(session_no)?.has(seq)) continue;
    const weight = 1 + Math.max(...lines.map(({ text }) => nearnessOf(text, error ?? '')));
    weights.set(session_no, Math.max(weight, weights.get(session_no) ?? 0));
  }
  const weightOf = ({ sessionNo }: LikelySession): number => weights.get(sessionNo) ?? 0;
  return candidates.sort((a, b) => b.share - a.share || weightOf(b) - weightOf(a) || b.last - a.last);
}
