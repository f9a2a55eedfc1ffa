import { ReadReport } from '../../pipeline/read-report.js';
import { fieldsOf, idOf, isoTimeOf, nonBlankOf } from '../io/fields.js';
import { type LogRecord, type Rollout, readRecords } from './records.js';

/** The files of each thread, oldest first. */
export type Threads = ReadonlyMap<string, readonly Rollout[]>;

/** What the first line of a rollout says of its thread. */
export interface Thread {
  readonly id: string;
  readonly createdAt: number | null;
  readonly cwd: string | null;
  readonly branch: string | null;
  /** The thread whose history this one took over. A sub-agent can have one too. */
  readonly forkedFrom: string | null;
  /** The history is in another file, to which this one points, and is not copied. */
  readonly pointsBack: boolean;
  /** A sub-agent's name; null for a person's thread. */
  readonly subagent: string | null;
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
    forkedFrom: idOf(meta.forked_from_id),
    pointsBack: Boolean(meta.history_base),
    subagent: role ? (names.map(nonBlankOf).find(Boolean) ?? id) : null,
    startedBy: role ? (starters.map(idOf).find((other) => other !== null && other !== id) ?? null) : null,
  };
}

// Damage in the file of another thread is reported when that file itself is read.

/** The id of the person's thread that this one belongs to. Older sub-agents name only their parent. */
export function rootOf(thread: Thread, threads: Threads): string {
  const line = new Set([thread.id]);
  let { id, startedBy } = thread;
  while (startedBy !== null && !line.has(startedBy)) {
    id = startedBy;
    line.add(id);
    const [rollout] = threads.get(id) ?? [];
    if (!rollout) break;
    const [records] = readRecords(rollout, new ReadReport());
    startedBy = threadOf(rollout, records?.[0]).startedBy;
  }
  return id;
}

/** The ids of all turns in these files. */
export function turnIdsIn(rollouts: readonly Rollout[]): Set<string> {
  const ids = new Set<string>();
  for (const rollout of rollouts) {
    for (const records of readRecords(rollout, new ReadReport())) {
      for (const { payload } of records) ids.add(idOf(payload.turn_id) ?? '');
    }
  }
  return ids;
}
