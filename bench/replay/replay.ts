import { Archive } from '../../library/archive/archive.js';
import { lookupsFor } from '../../recall/hooks/choice.js';
import type { Memory, Note } from '../../recall/hooks/note.js';
import type { HookEvent } from '../../sources/hook-events.js';
import { fileOf, type History, type PastSession, type PastStep } from './history.js';

export interface Told extends Note {
  readonly step: PastStep;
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
      for (const step of session.steps) {
        // A sub-agent has a context of its own, and knows nothing of what its parent was told.
        const start: HookEvent[] = memories.has(step.subagent) ? [] : [{ type: 'start' }];
        const memory = memories.get(step.subagent) ?? newMemory();
        memories.set(step.subagent, memory);
        const events = [...start, ...eventsAt(step, session)];
        for (const lookup of events.flatMap((event) => lookupsFor(event, { folder: session.folder, memory }))) {
          // What the archive holds is redacted already.
          const note = await lookup({ archive, redact: (text) => text });
          if (!note.text || !(note.marks ?? []).every((mark) => memory.claim(mark))) continue;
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

function eventsAt(step: PastStep, session: PastSession): HookEvent[] {
  if (step.kind === 'prompt') return [{ type: 'prompt', prompt: step.text }];
  if (step.kind === 'command') {
    return [
      { type: 'command', command: step.text ?? '' },
      { type: 'ran', command: { ...step, id: String(step.seq) } },
    ];
  }
  const file = fileOf(step, session);
  return file === null ? [] : [{ type: 'files', paths: [file] }];
}

function newMemory(): Memory {
  const marks = new Set<string>();
  return { has: (mark) => marks.has(mark), claim: (mark) => !marks.has(mark) && Boolean(marks.add(mark)) };
}
