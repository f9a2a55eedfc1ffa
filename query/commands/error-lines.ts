import type { Database } from '../../sinks/duckdb/engine.js';
import { entriesOf, PIECE } from '../sessions/session-steps.js';
import { ERROR_TEXT } from './error-sessions.js';
import { LINE_CHARACTERS, type Signature } from './error-signature.js';
import { type Resemblance, resemblance } from './resemblance.js';

const MOST_LINES = 20;
/** A field holds at most 1 MiB, so this many entries need no dividing. */
const FEW_ENTRIES = 8;

/** The lines of an entry that hold the most anchors, so that a long log never leaves DuckDB. */
const LIKELY_LINES = `array_to_string([likely.line FOR likely IN list_sort([
    {missing: -list_unique(regexp_extract_all(lower(line), $anchor)), line: left(line, ${LINE_CHARACTERS})}
    FOR line IN regexp_extract_all(${ERROR_TEXT}, $line)
  ])[:${MOST_LINES}]], chr(10))`;

/** Which of these entries of a session hold the error, by `seq`. */
export async function findErrorLines(
  db: Database,
  sessionNo: number,
  seqs: readonly number[],
  signature: Signature,
): Promise<Map<number, Resemblance>> {
  // Anchors are words, with nothing that a regular expression would take for an operator.
  const anchor = `(?i:${[...new Set(signature.lines.flatMap(({ anchors }) => anchors))].join('|')})`;
  const found = new Map<number, Resemblance>();
  const judged = new Map<string, Resemblance | null>();
  for (const piece of await inPieces(db, sessionNo, seqs)) {
    const rows = await db.rows<{ seq: number; lines: string | null }>(
      `SELECT seq, ${LIKELY_LINES} AS lines FROM ${entriesOf(sessionNo, piece)}`,
      { anchor, line: `(?m)^.*${anchor}.*$` },
    );
    for (const { seq, lines } of rows) {
      if (!lines) continue;
      if (!judged.has(lines)) judged.set(lines, resemblance(signature, lines.split('\n')));
      const match = judged.get(lines);
      if (match) found.set(seq, match);
    }
    judged.clear();
  }
  return found;
}

async function inPieces(db: Database, sessionNo: number, seqs: readonly number[]): Promise<number[][]> {
  if (seqs.length <= FEW_ENTRIES) return [[...seqs]];
  const pieces = await db.rows<{ seqs: number[] }>(
    `SELECT list(seq ORDER BY seq) AS seqs
     FROM (SELECT seq, ${PIECE} AS piece
       FROM ${entriesOf(sessionNo, seqs)})
     GROUP BY piece`,
  );
  return pieces.map((piece) => piece.seqs);
}
