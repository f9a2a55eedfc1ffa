import { fieldsOf, idOf, isoTimeOf, nonBlankOf } from '../io/fields.js';
import type { LogRecord, Rollout } from './records.js';

/** What the first line of a rollout says of its thread. */
export interface Thread {
  readonly id: string;
  readonly createdAt: number | null;
  readonly cwd: string | null;
  readonly branch: string | null;
  /** Who sells its model calls. */
  readonly provider: string | null;
  /** The thread whose history this one took over. A sub-agent can have one too. */
  readonly forkedFrom: string | null;
  /** The history is in another file, to which this one points, and is not copied. */
  readonly pointsBack: boolean;
  /** A sub-agent's name; null for a person's thread. */
  readonly subagent: string | null;
  /** `spawned` by the model, or Codex's own: the `reviewer` of requests for approval, or `other`, as for `/review`. */
  readonly role: 'spawned' | 'reviewer' | 'other' | null;
  /** The thread that started this sub-agent, or the root thread where the log names that. */
  readonly startedBy: string | null;
}

/** `first` is the first record that could be read. If the thread's own line is damaged, the file's name gives the id. */
export function threadOf(rollout: Rollout, first: LogRecord | undefined): Thread {
  const isOwn = first?.type === 'session_meta' && (first.ordinal === 1 || first.payload.id === rollout.threadId);
  const meta = isOwn ? first.payload : {};
  const id = idOf(meta.id) ?? rollout.threadId;
  const role = fieldsOf(meta.source).subagent;
  const spawn = fieldsOf(fieldsOf(role).thread_spawn);
  const names = [spawn.agent_nickname, meta.agent_nickname, spawn.agent_path, role, fieldsOf(role).other];
  // A migrated sub-agent has its own id as `session_id`.
  const starters = [meta.session_id, spawn.parent_thread_id, meta.parent_thread_id];
  return {
    id,
    createdAt: isoTimeOf(meta.timestamp),
    cwd: nonBlankOf(meta.cwd),
    branch: nonBlankOf(fieldsOf(meta.git).branch),
    provider: nonBlankOf(meta.model_provider),
    forkedFrom: idOf(meta.forked_from_id),
    pointsBack: Boolean(meta.history_base),
    subagent: role ? (names.map(nonBlankOf).find(Boolean) ?? id) : null,
    role: role ? roleOf(role, meta.thread_source) : null,
    startedBy: role ? (starters.map(idOf).find((other) => other !== null && other !== id) ?? null) : null,
  };
}

function roleOf(subagent: unknown, threadSource: unknown): Thread['role'] {
  const { thread_spawn: spawn, other } = fieldsOf(subagent);
  if ((other ?? subagent) === 'guardian' || threadSource === 'guardian_review') return 'reviewer';
  return spawn ? 'spawned' : 'other';
}
