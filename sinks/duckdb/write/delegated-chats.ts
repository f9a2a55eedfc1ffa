import { isDeepStrictEqual } from 'node:util';
import { hasTraitsSql } from '../../../pipeline/kinds.js';
import { groupBy } from '../../../pipeline/lists.js';
import {
  type Gap,
  gapsOf,
  type Message,
  withAgentProject,
  withChatFacts,
  withRepeatsMarked,
} from '../../../pipeline/merge/delegation.js';
import type { Facts } from '../../../pipeline/model.js';
import { amongSessions } from '../among-sessions.js';
import type { Database } from '../engine.js';
import type { SessionStore } from './session-store.js';

interface Pair {
  readonly chatId: string;
  readonly chatNo: number;
  readonly chatFacts: string;
  readonly agentId: string;
  /** Null while the agent's session is not in the archive. */
  readonly agentNo: number | null;
  readonly agentFacts: string | null;
}

interface StoredMessage extends Message {
  readonly session_no: number;
  readonly place: number;
  readonly marked: boolean;
}

const PAIRS_AT_ONCE = 200;
const COMPARED_CHARACTERS = 2000;

/** The chats of one agent's session all give it facts, so they are settled together. */
const PAIRS = `
  SELECT chat.session_id AS chatId, chat.session_no AS chatNo, chat.facts AS chatFacts,
    chat.twin_id AS agentId, agent.session_no AS agentNo, agent.facts AS agentFacts
  FROM _etl.sessions chat LEFT JOIN _etl.sessions agent ON agent.session_id = chat.twin_id AND agent.entry_count > 0
  WHERE chat.twin_id IS NOT NULL
  QUALIFY bool_or($all OR $runId IN (chat.run_id, agent.run_id) OR (chat.hidden AND agent.run_id IS NULL)) OVER (PARTITION BY chat.twin_id)
  ORDER BY chat.started_at DESC, chat.session_id`;

/**
 * Gives each delegated chat the project of its agent's session. Hides a chat if that session holds all of it, and of
 * the others what that session repeats.
 * Call it when all sessions are stored, so that their order does not matter.
 *
 * @param all Whether to look at the pairs that this run did not change, too.
 */
export async function settleDelegatedChats(db: Database, sessions: SessionStore, all: boolean): Promise<void> {
  const { runId } = sessions;
  const pairs = await db.rows<Pair>(PAIRS, { runId, all });
  if (pairs.length === 0) return;
  await passOnFacts(sessions, pairs);
  const hidden: number[] = [];
  for (let start = 0; start < pairs.length; start += PAIRS_AT_ONCE) {
    const group = pairs.slice(start, start + PAIRS_AT_ONCE);
    const messages = await readMessages(db, group);
    const toMark = new Map<string, Gap[]>();
    for (const { chatId, chatNo, agentNo } of group) {
      const chat = messages.get(chatNo) ?? [];
      const gaps = agentNo === null ? [] : gapsOf(chat, messages.get(agentNo) ?? []);
      const hasGaps = gaps.some((gap) => gap !== 'nothing');
      if (agentNo !== null && !hasGaps) hidden.push(chatNo);
      if (hasGaps || chat.some(({ marked }) => marked)) toMark.set(chatId, gaps);
    }
    await sessions.revise([...toMark.keys()], (chat) => withRepeatsMarked(chat, toMark.get(chat.id) ?? []));
  }
  await db.run(
    `UPDATE _etl.sessions SET hidden = NOT hidden, run_id = $runId
     WHERE ${amongSessions(pairs.map(({ chatNo }) => chatNo))} AND hidden <> (${amongSessions(hidden)})`,
    { runId },
  );
}

async function passOnFacts(sessions: SessionStore, pairs: readonly Pair[]): Promise<void> {
  const taken = new Map<string, Facts>();
  const take = (id: string, known: Facts, facts: Facts): void => {
    if (!isDeepStrictEqual(facts, known)) taken.set(id, facts);
  };
  for (const [agentId, chats] of groupBy(pairs, (pair) => pair.agentId)) {
    if (chats[0].agentFacts === null) continue;
    const stored: Facts = JSON.parse(chats[0].agentFacts);
    const own = new Map(chats.map(({ chatId, chatFacts }): [string, Facts] => [chatId, JSON.parse(chatFacts)]));
    const agent = [...own.values()].reduce(withChatFacts, stored);
    take(agentId, stored, agent);
    for (const [chatId, chat] of own) take(chatId, chat, withAgentProject(chat, agent));
  }
  await sessions.revise([...taken.keys()], (session) => ({
    ...session,
    facts: taken.get(session.id) ?? session.facts,
  }));
}

async function readMessages(db: Database, pairs: readonly Pair[]): Promise<Map<number, StoredMessage[]>> {
  const sessionNos = pairs.flatMap(({ chatNo, agentNo }) => (agentNo === null ? [chatNo] : [chatNo, agentNo]));
  const rows = await db.rows<StoredMessage>(`
    SELECT session_no, place, kind, left(text, ${COMPARED_CHARACTERS}) AS text, copy_of IS NOT NULL AS marked FROM _etl.steps
    WHERE ${amongSessions(sessionNos)} AND (kind = 'prompt' OR ${hasTraitsSql('answer')}) AND subagent IS NULL`);
  rows.sort((a, b) => a.place - b.place);
  return groupBy(rows, (row) => row.session_no);
}
