import type { Update } from '../../pipeline/model.js';
import type { Batch, Part } from '../../pipeline/ports.js';
import { withFolders } from '../../pipeline/projects/folders.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { claims } from '../decoders/claim.js';
import { SubagentNames } from '../decoders/subagent-names.js';
import { inTimeOrder } from '../decoders/time-order.js';
import { LiveDatabase } from '../io/sqlite.js';
import { Conversation } from './conversation.js';
import { databaseSessions } from './database.js';
import { foldersOfMessage } from './folders.js';
import type { StoredSession } from './stored-session.js';
import { type TreeSession, treeSession } from './tree.js';

/** What a data folder holds. Each upgrade copies sessions to a new place and leaves the old ones, so it can have all. */
interface StoreFiles {
  readonly databases: readonly string[];
  readonly tree: readonly TreeSession[];
}

/** A session and, after it, its sub-agents. */
type Family = [root: StoredSession, ...subagents: StoredSession[]];

/** What a session is called until the model has given it a title. */
const PLACEHOLDER_TITLE = /^(?:New|Child) session - \d{4}-\d\d-\d\dT[\d:.]+Z(?: \(fork #\d+\))?$/;

/** A part for each of the store's sessions, with its sub-agents. */
export function* sessionParts(source: string, files: StoreFiles, report: ReadReport): Iterable<Part> {
  const databases = files.databases.map((path) => new LiveDatabase(path));
  try {
    const sessions = new Map<string, StoredSession>();
    for (const session of databases.flatMap((db) => databaseSessions(db, report))) {
      const rival = sessions.get(session.id);
      // Between two databases, the later copy wins.
      if (!rival || (session.updatedAt ?? 0) > (rival.updatedAt ?? 0)) sessions.set(session.id, session);
    }
    const leftInTree = files.tree.filter(({ id }) => !sessions.has(id));
    for (const session of leftInTree.flatMap((one) => treeSession(one, report))) sessions.set(session.id, session);

    for (const family of familiesOf(sessions)) {
      const states = family.map((session) => session.state(report));
      if (states.includes(undefined)) continue;
      const [{ database, generation, id }] = family;
      yield {
        // Each place is a unit of its own, so one that lacks a session's later turns never marks them as removed.
        name: `${database ?? 'storage'}/${generation}/${id}`,
        state: JSON.stringify([family, states]),
        read: (report) => readFamily(source, family, report),
      };
    }
  } finally {
    for (const db of databases) db.close();
  }
}

/** Groups the sessions under their topmost parents that still exist, oldest first. */
function familiesOf(sessions: ReadonlyMap<string, StoredSession>): Iterable<Family> {
  const families = new Map<StoredSession, Family>();
  const byAge = [...sessions.values()].sort((a, b) => (a.createdAt ?? 0) - (b.createdAt ?? 0));
  for (const session of byAge) {
    const root = rootOf(session, sessions);
    const family = families.get(root) ?? [root];
    families.set(root, family);
    if (session !== root) family.push(session);
  }
  return families.values();
}

/** A session whose parents form a circle, as only damage can make them, stands alone. */
function rootOf(session: StoredSession, sessions: ReadonlyMap<string, StoredSession>): StoredSession {
  const passed = new Set<StoredSession>();
  for (let at = session; !passed.has(at); ) {
    passed.add(at);
    const parent = sessions.get(at.parentId ?? '');
    if (!parent) return at;
    at = parent;
  }
  return session;
}

function* readFamily(source: string, family: Family, report: ReadReport): Iterable<Batch> {
  const [root] = family;
  const sessionId = `${source}:${root.id}`;
  const logs: Update[][] = [];
  const names = new SubagentNames();
  const folders = new Set(family.map(({ directory }) => directory));
  for (const session of family) {
    const conversation = new Conversation(source, session, root, names, report);
    const uncounted = new Set<unknown>();
    for (const message of session.messages(report)) {
      conversation.add(message);
      for (const folder of foldersOfMessage(message, session)) folders.add(folder);
      if (message.type === 'compaction' && !message.data.tokens) uncounted.add(message.id);
      // An empty batch lets the pipeline handle Ctrl-C in a long session.
      yield { sessionId, updates: [] };
    }
    logs.push(conversation.updates);
    if (session.original && uncounted.size > 0)
      logs.push(compactionCalls(source, session.original, uncounted, names, report));
  }
  const facts = claims([root.updatedAt ?? 0, root.generation], {
    title: PLACEHOLDER_TITLE.test(root.title ?? '') ? null : root.title,
    projectDir: root.directory,
    checkout: root.checkout,
    createdAt: root.createdAt,
    startedAt: root.createdAt,
    modifiedAt: root.updatedAt,
    forkedFrom: root.forkedFrom && `${source}:${root.forkedFrom}`,
    partOf: root.parentId && `${source}:${root.parentId}`,
  });
  yield { sessionId, updates: inTimeOrder(logs), facts: withFolders(facts, folders) };
}

/** The copy into 2.x drops the tokens of compactions. The session that it left behind still has them. */
function compactionCalls(
  source: string,
  original: StoredSession,
  ids: ReadonlySet<unknown>,
  names: SubagentNames,
  report: ReadReport,
): Update[] {
  const conversation = new Conversation(source, original, original, names, report);
  for (const message of original.messages(report)) {
    if (message.data.summary === true && ids.has(message.data.parentID)) conversation.add(message);
  }
  return conversation.updates.filter(({ items }) => items[0]?.kind === 'usage');
}
