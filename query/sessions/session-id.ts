import { NotFoundError, UserError } from '../../pipeline/errors.js';
import { splitSessionId } from '../../pipeline/model.js';
import { type Database, numbered, type Parameters } from '../../sinks/duckdb/engine.js';
import { FITS_ID } from '../../sinks/duckdb/id-match.js';
import { idFromLink } from '../../sources/registry.js';
import { type Filter, filterSql, parseFilter } from '../filter.js';
import { withOwnTitles } from './borrowers.js';
import { listSessions } from './list.js';
import { TITLE } from './session-label.js';

const CANDIDATES_SHOWN = 8;
const SHORT_ID = 8;
/** With more pieces, it is quicker to fetch every id. */
const MOST_LOOKED_FOR = 30;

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
  // A whole id wins anyway, and is found much sooner.
  const whole = `SELECT 1 FROM _etl.sessions WHERE session_id = $id AND entry_count > 0 AND ${session}`;
  if (id.includes(':') && (await db.rows(whole, { ...parameters, id: idFromLink(id) })).length > 0)
    return idFromLink(id);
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
  const forms = new Map(sessionIds.map((id) => [id, shortForms(id)]));
  const known = await idsHolding(
    db,
    [...forms.values()].map(([shortest = '']) => shortest),
  );
  const sharedByLength = new Map<number, Set<string>>();
  const isShared = (form: string): boolean => {
    const shared = sharedByLength.get(form.length) ?? sharedForms(known, form.length);
    sharedByLength.set(form.length, shared);
    return shared.has(form);
  };
  return new Map([...forms].map(([id, own]) => [id, own.find((form) => !isShared(form)) ?? id]));
}

/** At least the known ids that hold any of the pieces. Each form of an id holds its shortest. */
async function idsHolding(db: Database, pieces: readonly string[]): Promise<string[]> {
  if (pieces.length === 0) return [];
  const holds = pieces.length > MOST_LOOKED_FOR ? ['true'] : pieces.map((_, n) => `contains(session_id, $piece${n})`);
  const { ids } = await db.row<{ ids: string | null }>(
    `SELECT to_json(list(session_id)) AS ids
     FROM (SELECT session_id FROM _etl.sessions UNION ALL SELECT session_id FROM _etl.barred) WHERE ${holds.join(' OR ')}`,
    numbered('piece', pieces.slice(0, MOST_LOOKED_FOR)),
  );
  return JSON.parse(ids ?? '[]');
}

/** The forms of one length that fit more than one of the ids. */
function sharedForms(ids: readonly string[], length: number): Set<string> {
  const owners = new Map<string, string>();
  const shared = new Set<string>();
  for (const id of ids) {
    const native = id.indexOf(':') + 1;
    for (const form of [id.slice(-length), id.slice(0, length), id.slice(native, native + length)]) {
      if ((owners.get(form) ?? id) !== id) shared.add(form);
      owners.set(form, id);
    }
  }
  return shared;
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
