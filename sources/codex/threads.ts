import { ReadReport } from '../../pipeline/read-report.js';
import { textParts } from '../decoders/content-text.js';
import { fieldsOf, idOf } from '../io/fields.js';
import { firstRecord, type LogRecord, type Rollout, readRecords } from './records.js';
import { type Thread, threadOf } from './thread.js';

/** It follows the transcript under review, which may quote another such line. */
const REVIEWED = /^Reviewed Codex session id: ([\w-]+)/gm;

/** What is known of the threads of all homes before any rollout is opened. */
export interface Listing {
  /** The files of each thread, oldest first. */
  readonly rollouts: Map<string, Rollout[]>;
  /** For each imported thread, the session of another agent that it was made from. */
  readonly originals: Map<string, string>;
}

/**
 * The threads of all homes, and how they belong together. A file is opened only when another asks about it, and
 * damage in it is reported when it is itself read.
 */
export class Threads {
  readonly #listing: Listing;
  readonly #known = new Map<string, Thread>();
  readonly #turnIds = new Map<string, ReadonlySet<string>>();
  /** For each thread an older one, such that all between the two are counted. */
  #previous: Map<string, string | undefined> | undefined;
  readonly #counted = new Set<string>();
  /** The counted sub-agents of one name in one session, oldest first. */
  readonly #namesakes = new Map<string, string[]>();

  constructor(listing: Listing) {
    this.#listing = listing;
  }

  /** The session of another agent that this thread was imported from. */
  originalOf(id: string): string | undefined {
    return this.#listing.originals.get(id);
  }

  /** The thread with its place in its session: who started it, and a name that no earlier sub-agent there has. */
  placed(logged: Thread, rollout: Rollout): Thread {
    const thread = withReviewed(logged, rollout);
    const namesakes = this.#namesakesBefore(thread);
    return namesakes === 0 ? thread : { ...thread, subagent: `${thread.subagent} ${namesakes + 1}` };
  }

  /** The id of the person's thread that this one belongs to. Older sub-agents name only their parent. */
  rootOf(thread: Thread): string {
    const line = new Set([thread.id]);
    let { id, startedBy } = thread;
    while (startedBy !== null && !line.has(startedBy)) {
      id = startedBy;
      line.add(id);
      startedBy = this.#thread(id)?.startedBy ?? null;
    }
    return id;
  }

  /** The ids of all turns in a thread's files. Each of its sub-agents may ask. */
  turnIdsOf(id: string): ReadonlySet<string> {
    const known = this.#turnIds.get(id);
    if (known) return known;
    const ids = new Set<string>();
    for (const rollout of this.#filesOf(id)) {
      for (const records of readRecords(rollout, new ReadReport())) {
        for (const { payload } of records) ids.add(idOf(payload.turn_id) ?? '');
      }
    }
    this.#turnIds.set(id, ids);
    return ids;
  }

  /** Ids sort by age, so only the threads between the root and this one need a look. */
  #namesakesBefore(thread: Thread): number {
    if (thread.startedBy === null) return 0;
    this.#previous ??= new Map([...this.#listing.rollouts.keys()].sort().map((id, at, ids) => [id, ids[at - 1]]));
    const root = this.rootOf(thread);
    const passed: string[] = [];
    let id = this.#previous.get(thread.id);
    for (; id !== undefined && id > root; id = this.#previous.get(id)) passed.push(id);
    for (const other of [thread.id, ...passed]) this.#previous.set(other, id);
    for (const other of passed.reverse()) this.#count(other);
    return olderThan(thread.id, this.#namesakes.get(`${root} ${thread.subagent}`) ?? []);
  }

  #count(id: string): void {
    if (this.#counted.has(id)) return;
    this.#counted.add(id);
    try {
      const thread = this.#thread(id);
      const root = thread && this.rootOf(thread);
      if (root === undefined || id <= root) return;
      const name = `${root} ${thread?.subagent}`;
      const ids = this.#namesakes.get(name) ?? [];
      this.#namesakes.set(name, ids);
      ids.splice(olderThan(id, ids), 0, id);
    } catch {
      // A file that cannot be opened must not keep another out.
    }
  }

  #thread(id: string): Thread | undefined {
    const [rollout] = this.#filesOf(id);
    if (rollout && !this.#known.has(id))
      this.#known.set(id, withReviewed(threadOf(rollout, firstRecord(rollout)), rollout));
    return this.#known.get(id);
  }

  #filesOf(id: string): readonly Rollout[] {
    return this.#listing.rollouts.get(id) ?? [];
  }
}

/** How many of these sorted ids come before this one. Threads are read oldest first, so the search is short. */
function olderThan(id: string, ids: readonly string[]): number {
  return ids.findLastIndex((other) => other < id) + 1;
}

/** An older reviewer names the thread that it serves only in what it is asked. */
function withReviewed(thread: Thread, rollout: Rollout): Thread {
  if (thread.role !== 'reviewer' || thread.startedBy !== null) return thread;
  for (const records of readRecords(rollout, new ReadReport())) {
    for (const record of records) {
      const reviewed = [...askedIn(record).matchAll(REVIEWED)].at(-1)?.[1];
      if (reviewed && reviewed !== thread.id) return { ...thread, startedBy: reviewed };
    }
  }
  return thread;
}

function askedIn({ payload }: LogRecord): string {
  const item = fieldsOf(payload.item);
  if (item.type === 'UserMessage') return textParts(item.content).join('\n');
  return payload.type === 'user_message' ? textParts(payload.message).join('\n') : '';
}
