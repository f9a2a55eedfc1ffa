import { type Database, sqlString } from '../../sinks/duckdb/engine.js';
import { readBlock } from '../../sinks/duckdb/index/posting-blocks.js';
import { type Term, termOf } from '../../sinks/duckdb/index/terms.js';

/** A stretch of one term's positions in one segment. */
export interface Posting {
  readonly term: Term;
  readonly segment: number;
  readonly positions: readonly number[];
}

/** Sorts after every character that a key can hold. */
const LAST = '\u{10ffff}';
const RANGES_PER_QUERY = 50;

/** For each of these starts, the postings whose keys begin with it. */
export async function readPostings(db: Database, keyStarts: Iterable<string>): Promise<Map<string, Posting[]>> {
  const starts = [...new Set(keyStarts)];
  const found = new Map(starts.map((start): [string, Posting[]] => [start, []]));
  for (let at = 0; at < starts.length; at += RANGES_PER_QUERY) {
    // A scan for each range, with constants, lets DuckDB skip all other row groups. An OR of ranges would not.
    const scans = starts.slice(at, at + RANGES_PER_QUERY).map(
      (start, n) => `SELECT ${at + n} AS n, segment, block FROM _etl.postings
        WHERE last_key >= ${sqlString(start)} AND first_key < ${sqlString(start + LAST)}`,
    );
    for (const { n, segment, block } of await db.rows<{ n: number; segment: number; block: Uint8Array }>(
      scans.join(' UNION ALL '),
    )) {
      const start = starts[n] as string;
      readBlock(block, (key, positions) => {
        if (key.startsWith(start)) found.get(start)?.push({ term: termOf(key), segment, positions });
      });
    }
  }
  return found;
}
