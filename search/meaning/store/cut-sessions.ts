import { hashOf } from '../../../pipeline/hash.js';
import { groupBy } from '../../../pipeline/lists.js';
import { amongSessions } from '../../../sinks/duckdb/among-sessions.js';
import type { Database, Parameters } from '../../../sinks/duckdb/engine.js';
import { passagesOf, SPOKEN_KINDS, type Spoken } from '../passages.js';
import type { Place } from './packing.js';

export interface KeyedPassage extends Place {
  readonly key: string;
  readonly text: string;
}

/** A session's passages, as it stood when the run `runId` had written it. */
export interface CutSession {
  readonly sessionNo: number;
  readonly runId: string;
  readonly passages: readonly KeyedPassage[];
}

interface Head {
  readonly sessionNo: number;
  readonly runId: string;
  readonly title: string | null;
}

interface Said extends Spoken {
  readonly sessionNo: number;
}

const SESSIONS_AT_ONCE = 50;

/** The sessions that meet a condition on `_etl.shown_sessions`, a few at a time. */
export async function* cutSessions(db: Database, condition: string, values: Parameters): AsyncIterable<CutSession[]> {
  const heads = await db.rows<Head>(
    `SELECT session_no AS sessionNo, run_id AS runId, title
     FROM _etl.shown_sessions WHERE ${condition} ORDER BY session_no`,
    values,
  );
  for (let start = 0; start < heads.length; start += SESSIONS_AT_ONCE) {
    const group = heads.slice(start, start + SESSIONS_AT_ONCE);
    const rows = await db.rows<Said>(
      `SELECT session_no AS sessionNo, seq, kind, text, generated, subagent
       FROM _etl.steps WHERE ${amongSessions(group.map(({ sessionNo }) => sessionNo))}
         AND seq IS NOT NULL AND list_contains($kinds, kind)`,
      { kinds: SPOKEN_KINDS },
    );
    const said = groupBy(
      rows.sort((a, b) => a.seq - b.seq),
      (row) => row.sessionNo,
    );
    yield group.map((head) => cut(head, said.get(head.sessionNo) ?? []));
  }
}

function cut({ sessionNo, runId, title }: Head, said: readonly Said[]): CutSession {
  const passages = passagesOf(title, said).map((passage) => ({ ...passage, key: hashOf(passage.text) }));
  return { sessionNo, runId, passages };
}
