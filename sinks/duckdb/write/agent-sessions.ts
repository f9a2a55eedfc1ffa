import { groupBy } from '../../../pipeline/lists.js';
import { ANY_SOURCE } from '../../../pipeline/merge/delegation.js';
import type { Exclusions } from '../../../pipeline/merge/exclusions.js';
import { splitSessionId } from '../../../pipeline/model.js';
import { maskMarkers } from '../../../pipeline/secrets/markers.js';
import type { Database } from '../engine.js';
import type { SessionStore } from './session-store.js';

const CHATS = 'jetbrains';
/** Above what the chat's own store claims, so that reading it again changes nothing. */
const FOUND_BY_ID = [1000];

/** Chats whose agent's session is not found yet, or that have gone on to another since. */
const OPEN_CHATS = `
  SELECT session_id AS id, agent_session_id AS logged, twin_id AS twin FROM _etl.sessions
  WHERE source = '${CHATS}' AND agent_session_id IS NOT NULL
    AND (twin_id IS NULL OR starts_with(twin_id, '${ANY_SOURCE}:') OR NOT ends_with(twin_id, ':' || agent_session_id))`;

/**
 * People register an agent under any name, so its chat knows only the session's native id. This finds that id among
 * the sessions that are stored or kept out. It also keeps out a session whose chat was kept out before it was found.
 */
export async function findAgentSessions(db: Database, sessions: SessionStore, exclusions: Exclusions): Promise<void> {
  const chats = await db.rows<{ id: string; logged: string; twin: string | null }>(OPEN_CHATS);
  const keptOut = [...exclusions.reasons.keys()];
  const unfound = keptOut.filter((id) => id.startsWith(`${ANY_SOURCE}:`));
  if (chats.length + unfound.length === 0) return;
  const stored = await db.rows<{ id: string }>('SELECT session_id AS id FROM _etl.sessions ORDER BY id');
  const known = [...keptOut, ...stored.map(({ id }) => id)].filter(
    (id) => ![CHATS, ANY_SOURCE].includes(splitSessionId(id).source),
  );
  const byNativeId = groupBy(known, (id) => splitSessionId(id).nativeId);
  exclusions.spreadOver(unfound.map((id) => [id, ...(byNativeId.get(splitSessionId(id).nativeId) ?? [])]));

  const twins = new Map<string, string>();
  for (const { id, logged, twin } of chats) {
    // A rule of redaction can take the logged id for a secret. It leaves the twin's alone.
    const nativeId = twin !== null && maskMarkers(logged) !== logged ? splitSessionId(twin).nativeId : logged;
    const found = byNativeId.get(nativeId)?.[0] ?? `${ANY_SOURCE}:${nativeId}`;
    if (found !== twin) twins.set(id, found);
  }
  await sessions.revise([...twins.keys()], (chat) => {
    const value = twins.get(chat.id);
    return value === undefined ? chat : { ...chat, facts: { ...chat.facts, twin: { value, rank: FOUND_BY_ID } } };
  });
}
