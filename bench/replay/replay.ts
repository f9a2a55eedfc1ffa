import { Archive } from '../../library/archive/archive.js';
import {
  commandLookup,
  digestLookup,
  fileLookup,
  fixLookup,
  type Listener,
  type Lookup,
  promptLookup,
} from '../../recall/hooks/lookups.js';
import type { Memory, Note } from '../../recall/hooks/note.js';
import { fileOf, type History, type PastSession, type PastStep } from './history.js';

export interface Told extends Note {
  /** Null for the digest. */
  readonly step: PastStep | null;
}

export interface ReplayedSession extends PastSession {
  readonly told: readonly Told[];
}

/** Puts each session's steps to the hooks' look-ups, which see only the sessions that had ended when it began. */
export async function replay(path: string, history: History): Promise<ReplayedSession[]> {
  const whole = await Archive.open({ db: path });
  const replayed: ReplayedSession[] = [];
  try {
    for (const session of history.sessions) {
      const withoutSessions = history.unfinishedAt(session.began);
      const archive = whole.restrictedTo({ project: session.root, withoutSessions });
      const memories = new Map<string | null, Memory>();
      const told: Told[] = [];
      for (const step of [null, ...session.steps]) {
        // A sub-agent has a context of its own, and knows nothing of what its parent was told.
        const memory = memories.get(step?.subagent ?? null) ?? newMemory();
        memories.set(step?.subagent ?? null, memory);
        for (const lookup of lookupsAt(step, session, { folder: session.folder, memory })) {
          // What the archive holds is redacted already.
          const note = await lookup?.({ archive, redact: (text) => text });
          if (!note?.text || !(note.marks ?? []).every((mark) => memory.claim(mark))) continue;
          const leaked = note.cites?.find((id) => withoutSessions.includes(id));
          if (leaked) throw new Error(`${session.id} was told of ${leaked}, which had not ended.`);
          told.push({ ...note, step });
        }
      }
      replayed.push({ ...session, told });
    }
  } finally {
    await whole.close();
  }
  return replayed;
}

function lookupsAt(step: PastStep | null, session: PastSession, listener: Listener): (Lookup | null)[] {
  if (step === null) return [digestLookup([])];
  if (step.kind === 'prompt') return [promptLookup({ prompt: step.text }, listener)];
  if (step.kind === 'command') {
    return [commandLookup(step.text ?? '', listener), fixLookup({ ...step, id: String(step.seq) }, listener)];
  }
  const file = fileOf(step, session);
  return file === null ? [] : [fileLookup(file, listener)];
}

function newMemory(): Memory {
  const marks = new Set<string>();
  return { has: (mark) => marks.has(mark), claim: (mark) => !marks.has(mark) && Boolean(marks.add(mark)) };
}
