import type { Database } from '../sinks/duckdb/engine.js';
import { BULK, fieldOf } from '../sinks/duckdb/index/documents.js';
import { analyse, type Word } from '../sinks/duckdb/index/terms.js';
import { scanWords } from '../sinks/duckdb/index/words.js';
import type { Signature } from './error-signature.js';
import type { Filter } from './filter.js';
import { loadCorpus } from './search/corpus.js';
import { findOccurrences } from './search/occurrences.js';
import type { Pattern } from './search/parse-query.js';

/** Where an entry would hold an error: a program prints one, and a person pastes one. */
export const ERROR_TEXT = `CASE WHEN kind IN ('command', 'tool') THEN output
  WHEN kind IN ('prompt', 'reply', 'attachment', 'failure') THEN text END`;

/** The same places in the index. */
const ERROR_FIELDS = new Set([
  ...(['command', 'tool', 'attachment'] as const).map((kind) => fieldOf(kind) | BULK),
  ...(['prompt', 'reply', 'failure'] as const).map(fieldOf),
]);

/** A line that is similar to the error has most of its anchors. */
const LEAST_SHARE = 0.6;

/**
 * The numbers of the sessions that may hold the error, from the search index, so that no output is decompressed.
 * Those with the most of its anchors in one entry come first, and then the latest.
 */
export async function suspectsOf(db: Database, { lines }: Signature, filter: Filter): Promise<number[]> {
  const corpus = await loadCorpus(db, filter);
  const anchors = [...new Set(lines.flatMap((line) => line.anchors))];
  const found = await findOccurrences(db, corpus, anchors.map(patternsOf));
  const best = new Map<number, number>();
  for (const line of lines) {
    const counts = new Uint8Array(corpus.documents.count);
    for (const anchor of line.anchors) {
      let previous = -1;
      for (const document of found[anchors.indexOf(anchor)]?.documents ?? []) {
        if (document !== previous) (counts[document] as number)++;
        previous = document;
      }
    }
    for (let document = 0; document < counts.length; document++) {
      const share = (counts[document] as number) / line.anchors.length;
      if (share < LEAST_SHARE || !ERROR_FIELDS.has(corpus.documents.field(document))) continue;
      const sessionNo = corpus.sessionNos[corpus.sessionOf[corpus.entryOf[document] as number] as number] as number;
      // Times are 32-bit, so they only break ties.
      best.set(sessionNo, Math.max(best.get(sessionNo) ?? 0, share * 2 ** 40 + corpus.documents.time(document)));
    }
  }
  return [...best].sort((a, b) => b[1] - a[1]).map(([sessionNo]) => sessionNo);
}

function patternsOf(anchor: string): Pattern[] {
  const words: Word[] = [];
  scanWords(anchor, (start, end) => words.push(analyse(anchor.slice(start, end))));
  const spelt = words.filter(({ parts }) => parts.length > 0);
  return spelt.length > 0 ? [{ words: spelt, exact: true, prefix: false }] : [];
}
