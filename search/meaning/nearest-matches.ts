import type { Database } from '../../sinks/duckdb/engine.js';
import type { SearchMatch } from '../match.js';
import { snippetOf } from '../rank/snippet.js';
import type { Place } from './nearness.js';
import { cutMessage } from './passages.js';

type Row = Pick<SearchMatch, 'entry_id' | 'seq' | 'kind'> & { readonly session_no: number; readonly text: string };

/** By `session_no`: the passage at its place, as a match. No text is stored with the vectors, so it is cut again. */
export async function readNearestMatches(
  db: Database,
  places: ReadonlyMap<number, Place>,
): Promise<Map<number, SearchMatch>> {
  if (places.size === 0) return new Map();
  const pairs = [...places].map(([sessionNo, { seq }]) => `[${sessionNo}, ${seq}]`);
  // The first condition skips row groups, and the second picks rows.
  const rows = await db.rowsApart<Row>(`
    SELECT session_no, entry_id, seq, kind, text FROM _etl.own_steps
    WHERE session_no IN (${[...places.keys()].join()}) AND list_contains([${pairs.join()}], [session_no, seq])`);
  return new Map(
    rows.map(({ session_no, text, ...entry }) => {
      const passage = cutMessage(text)[places.get(session_no)?.part ?? 0] ?? text;
      return [session_no, { ...entry, ...snippetOf(passage, []) }];
    }),
  );
}
