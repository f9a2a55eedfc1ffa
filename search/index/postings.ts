import { type Database, sqlString } from '../../sinks/duckdb/engine.js';
import { type Term, termOf } from '../text/terms.js';
import { type KeyTest, readBlock, unpack } from './posting-blocks.js';
import { emptyStretches, type Stretches } from './stretches.js';

/** Where one term occurs. */
export interface PostingList {
  readonly term: Term;
  /** Unpacks its positions, given the first position of each segment. */
  stretches(bases: ReadonlyMap<number, number>): Stretches;
}

interface Chunk {
  readonly segment: number;
  readonly count: number;
  readonly gaps: Uint8Array;
}

/** Sorts after every character that a key can hold. */
const LAST = '\u{10ffff}';
const RANGES_PER_QUERY = 50;

/** For each of these starts, the lists of the terms whose keys begin with it, and are `wanted`. */
export async function readPostings(
  db: Database,
  keyStarts: Iterable<string>,
  wanted?: KeyTest,
): Promise<Map<string, PostingList[]>> {
  const starts = [...new Set(keyStarts)];
  const chunks = starts.map(() => new Map<string, Chunk[]>());
  const read = async (at: number, count: number): Promise<void> => {
    // A scan for each range, with constants, lets DuckDB skip all other row groups. An OR of ranges would not.
    const scans = starts.slice(at, at + count).map(
      (start, n) => `SELECT ${at + n} AS n, segment, block FROM _etl.postings
        WHERE last_key >= ${sqlString(start)} AND first_key < ${sqlString(start + LAST)}`,
    );
    const blocks = await db.rowsApart<{ n: number; segment: number; block: Uint8Array }>(scans.join(' UNION ALL '));
    // A segment that was written again lies behind later ones.
    blocks.sort((a, b) => a.segment - b.segment);
    for (const { n, segment, block } of blocks) {
      const byKey = chunks[n] as Map<string, Chunk[]>;
      readBlock(
        block,
        (key, count, gaps) => {
          if (!byKey.has(key)) byKey.set(key, []);
          byKey.get(key)?.push({ segment, count, gaps });
        },
        (key) => startsWith(key, starts[n] as string) && (!wanted || wanted(key)),
      );
    }
  };
  // Two queries at a time, since DuckDB takes the scans of one in turn.
  const size = Math.min(RANGES_PER_QUERY, Math.ceil(starts.length / 2));
  for (let at = 0; at < starts.length; at += 2 * size) {
    await Promise.all([read(at, size), at + size < starts.length && read(at + size, size)]);
  }
  return new Map(
    starts.map((start, n) => [start, [...(chunks[n] ?? [])].map(([key, list]) => listOf(termOf(key), list))]),
  );
}

function startsWith(key: readonly number[], start: string): boolean {
  for (let n = 0; n < start.length; n++) if (key[n] !== start.charCodeAt(n)) return false;
  return true;
}

/** Chunks must come in the order of their segments. */
function listOf(term: Term, chunks: readonly Chunk[]): PostingList {
  return {
    term,
    stretches(bases) {
      const { starts, lengths } = emptyStretches(chunks.reduce((sum, { count }) => sum + count, 0));
      let at = 0;
      for (const { segment, count, gaps } of chunks) {
        unpack(gaps, bases.get(segment) as number, starts, at);
        at += count;
      }
      return { starts, lengths: lengths.fill(term.span) };
    },
  };
}
