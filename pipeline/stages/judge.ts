import { judgeCommand } from '../commands/judge.js';
import type { Session } from '../model.js';

/** Gives each command its verdict and its error. It follows redaction and the cap, so it reads what the archive holds. */
export function judgeSession(session: Session): Session {
  const entries = session.entries.map((entry) => {
    if (entry.kind !== 'command') return entry;
    const { verdict, error } = judgeCommand(entry);
    return verdict === entry.verdict && error === entry.error ? entry : { ...entry, verdict, error };
  });
  return { ...session, entries };
}
