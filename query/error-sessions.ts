import type { Database } from '../sinks/duckdb/engine.js';
import type { KeyLine, Signature } from './error-signature.js';
import type { FilterSql } from './filter.js';
import { LABEL_COLUMNS, type SessionLabel } from './session-label.js';

export interface Suspect extends SessionLabel {
  readonly session_no: number;
}

/** Where an entry would hold an error: a program prints one, and a person pastes one. */
export const ERROR_TEXT = `CASE WHEN kind IN ('command', 'tool') THEN output
  WHEN kind IN ('prompt', 'reply', 'attachment', 'failure') THEN text END`;

/** The longest words of a line, of which a line like it lacks one at most. */
export function anchorsOf({ telling, words }: KeyLine): string[] {
  return [...(telling.length > 0 ? telling : words)].sort((a, b) => b.length - a.length).slice(0, 3);
}

/** Sessions that may hold the error, latest first. */
export function suspectsOf(db: Database, { lines }: Signature, sql: FilterSql, limit: number): Promise<Suspect[]> {
  const holds = lines.map(anchorsOf).map((anchors) => {
    const count = anchors.map((word) => `contains(body, '${word}')::INTEGER`).join(' + ');
    return `${count} >= ${Math.min(2, anchors.length)}`;
  });
  return db.rows<Suspect>(
    `SELECT session_no, ${LABEL_COLUMNS} FROM _etl.sessions WHERE NOT hidden AND ${sql.session} AND session_no IN (
       SELECT session_no FROM (SELECT session_no, lower(${ERROR_TEXT}) AS body FROM _etl.steps WHERE ${sql.entry})
       WHERE ${holds.join(' OR ')})
     ORDER BY updated_at DESC, session_id LIMIT $limit`,
    { ...sql.parameters, limit },
  );
}
