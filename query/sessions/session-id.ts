import { NotFoundError, UserError } from '../../pipeline/errors.js';
import { splitSessionId } from '../../pipeline/model.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { idFromLink } from '../../sources/registry.js';
import { type Filter, filterSql, parseFilter } from '../filter.js';

const CANDIDATES_SHOWN = 8;
const SHORT_ID = 8;

/**
 * The one session that `id` names: a session id, a native id, a unique prefix or suffix of either, or an agent's link.
 * It may be a chat that is hidden behind its twin. Sessions outside the filter do not exist for it.
 */
export async function resolveSessionId(db: Database, id: string, filter: Filter = parseFilter()): Promise<string> {
  if (id.trim() === '') throw new UserError('The session id is empty.');
  const { session, parameters } = await filterSql(db, filter, '_etl.sessions');
  const candidates = await db.rows<{ session_id: string; title: string | null }>(
    `SELECT session_id, coalesce(title, opening) AS title FROM _etl.sessions
     WHERE ${session} AND entry_count > 0
       AND (starts_with(session_id, $id) OR starts_with(native_id, $id) OR ends_with(session_id, $id))
     QUALIFY rank() OVER (ORDER BY session_id <> $id, native_id <> $id, hidden) = 1
     ORDER BY updated_at DESC, session_id`,
    { ...parameters, id: idFromLink(id) },
  );
  const [first, second] = candidates;
  if (!first) throw new NotFoundError(`No session has the id "${id}". \`deja-etl list\` shows the ids.`);
  if (!second) return first.session_id;
  const lines = candidates
    .slice(0, CANDIDATES_SHOWN)
    .map((row) => `  ${row.session_id}  ${row.title?.slice(0, 60) ?? ''}`);
  throw new UserError([`"${id}" fits ${candidates.length} sessions. Give more of the id:`, ...lines].join('\n'));
}

/** For each session, a short end of its id that names it alone. Junie's ids differ at the end, and so do UUIDs. */
export async function shortIds(db: Database, sessionIds: readonly string[]): Promise<Map<string, string>> {
  const { ids } = await db.row<{ ids: string | null }>(
    'SELECT string_agg(session_id, chr(0)) AS ids FROM _etl.sessions',
  );
  const claims = new Map(sessionIds.flatMap(shortForms).map((form) => [form, new Set<string>()]));
  const lengths = [...new Set([...claims.keys()].map((form) => form.length))];
  const all = ids?.split('\0') ?? [];
  const short = new Map<string, string>();
  // From the shortest, so that the long forms are seldom looked for.
  for (const length of lengths.sort((a, b) => a - b)) {
    if (short.size === new Set(sessionIds).size) break;
    for (const id of all) {
      const native = id.indexOf(':') + 1;
      claims.get(id.slice(-length))?.add(id);
      claims.get(id.slice(0, length))?.add(id);
      claims.get(id.slice(native, native + length))?.add(id);
    }
    for (const id of sessionIds) {
      const form = shortForms(id).find((each) => each.length === length);
      if (form && claims.get(form)?.size === 1 && !short.has(id)) short.set(id, form);
    }
  }
  return new Map(sessionIds.map((id) => [id, short.get(id) ?? id]));
}

/** From the shortest. None starts with a dash, which would read as a flag. */
function shortForms(sessionId: string): string[] {
  const { nativeId } = splitSessionId(sessionId);
  const ends = [...nativeId.matchAll(/(?<=-)[^-]/g)].map((match) => nativeId.slice(match.index)).reverse();
  const forms = [...ends.filter((end) => end.length >= SHORT_ID), nativeId];
  const [shortest = nativeId] = forms;
  const tail = shortest.slice(-SHORT_ID);
  return shortest.length > SHORT_ID && !tail.includes('-') ? [tail, ...forms] : forms;
}
