import { NotFoundError, UserError } from '../../pipeline/errors.js';
import { splitSessionId } from '../../pipeline/model.js';
import type { Database, Parameters } from '../../sinks/duckdb/engine.js';
import { FITS_ID } from '../../sinks/duckdb/id-match.js';
import { idFromLink } from '../../sources/registry.js';
import { type Filter, filterSql, parseFilter } from '../filter.js';
import { withOwnTitles } from './borrowers.js';
import { listSessions } from './list.js';
import { TITLE } from './session-label.js';

const CANDIDATES_SHOWN = 8;
const SHORT_ID = 8;

/** Every id that the archive knows, also those of sessions that were forgotten or kept out. */
const KNOWN_IDS = `(
  SELECT session_id, native_id, ${TITLE} AS title, hidden, updated_at,
    CASE WHEN entry_count = 0 THEN 'has no entries' END AS absence
  FROM _etl.sessions
  UNION ALL BY NAME
  SELECT session_id, substr(session_id, instr(session_id, ':') + 1) AS native_id, false AS hidden,
    CASE WHEN reason = 'forgotten' THEN 'is already forgotten' ELSE 'is excluded, and not in the archive' END AS absence
  FROM _etl.barred ANTI JOIN _etl.sessions USING (session_id))`;

interface IdMatch {
  readonly session_id: string;
  readonly title: string | null;
  /** Why there is nothing to show of it. */
  readonly absence: string | null;
}

/**
 * The one session that `id` names: a session id, a native id, a unique prefix or suffix of either, an agent's link, or `latest`.
 * It may be a chat that is hidden behind its twin. Sessions outside the filter do not exist for it.
 */
export async function resolveSessionId(db: Database, id: string, filter: Filter = parseFilter()): Promise<string> {
  if (id === 'latest') return lastActive(db, filter);
  const { session, parameters } = await filterSql(db, filter);
  const inFilter = `absence IS NULL AND session_id IN (SELECT session_id FROM _etl.sessions WHERE ${session})`;
  return (await onlyMatch(db, id, inFilter, parameters, filter.withoutTitles)).session_id;
}

/** The session that `list` puts first. */
async function lastActive(db: Database, filter: Filter): Promise<string> {
  const [latest] = (await listSessions(db, filter, 1)).sessions;
  if (!latest) throw new NotFoundError('No session was found, so none is the latest.');
  return latest.session_id;
}

/** Like `resolveSessionId`, but a session that is gone is still matched by its id, so that no other is erased in its place. */
export async function resolveIdToErase(db: Database, id: string): Promise<string> {
  const { session_id, absence } = await onlyMatch(db, id, 'true');
  if (absence !== null) throw new NotFoundError(`The session ${session_id} ${absence}. Nothing was erased.`);
  return session_id;
}

/** A whole id wins over a part of one, and a session over the chat that repeats it. */
async function onlyMatch(
  db: Database,
  id: string,
  condition: string,
  parameters: Parameters = {},
  borrowers?: Filter['withoutTitles'],
): Promise<IdMatch> {
  if (id.trim() === '') throw new UserError('The session id is empty.');
  const candidates = await db.rows<IdMatch>(
    `SELECT session_id, title, absence FROM ${KNOWN_IDS}
     WHERE ${condition} AND ${FITS_ID}
     QUALIFY rank() OVER (ORDER BY session_id <> $id, native_id <> $id, hidden) = 1
     ORDER BY updated_at DESC, session_id`,
    { ...parameters, id: idFromLink(id) },
  );
  const [first, second] = candidates;
  if (!first) throw new NotFoundError(`No session has the id "${id}". \`deja-etl list\` shows the ids.`);
  if (!second) return first;
  const lines = withOwnTitles(candidates, borrowers)
    .slice(0, CANDIDATES_SHOWN)
    .map(({ session_id, title, absence }) => `  ${session_id}  ${absence ?? title?.slice(0, 60) ?? ''}`);
  throw new UserError([`"${id}" fits ${candidates.length} sessions. Give more of the id:`, ...lines].join('\n'));
}

/** For each session, a short end of its id that names it alone. Ids that start with a date differ only there. */
export async function shortIds(db: Database, sessionIds: readonly string[]): Promise<Map<string, string>> {
  const short = new Map(sessionIds.map((id) => [id, id]));
  // Each round tries the next longer form, so the long ones are seldom looked for.
  for (let round = 0, left = [...short.keys()]; left.length > 0; round++) {
    const tried = left.flatMap((id) => {
      const form = shortForms(id)[round];
      return form === undefined ? [] : { id, form };
    });
    const forms = tried.map(({ form }) => form);
    const shared = await sharedForms(db, forms);
    for (const { id, form } of tried) if (!shared.has(form)) short.set(id, form);
    left = tried.flatMap(({ id, form }) => (shared.has(form) ? id : []));
  }
  return short;
}

/** Those of the forms that fit more than one known id. */
async function sharedForms(db: Database, forms: readonly string[]): Promise<Set<string>> {
  if (forms.length === 0) return new Set();
  const pieces = [...new Set(forms.map((form) => [...form].length))].map(
    (n) => `right(session_id, ${n}), left(session_id, ${n}), substr(session_id, instr(session_id, ':') + 1, ${n})`,
  );
  const rows = await db.rows<{ form: string }>(
    `SELECT form FROM (
       SELECT session_id, unnest([${pieces.join()}]) AS form
       FROM (SELECT session_id FROM _etl.sessions UNION ALL SELECT session_id FROM _etl.barred)
     ) WHERE form IN (SELECT unnest($forms)) GROUP BY form HAVING min(session_id) <> max(session_id)`,
    { forms },
  );
  return new Set(rows.map(({ form }) => form));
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
