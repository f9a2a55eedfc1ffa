import { eachSession } from './each-session.js';
import type { Draft, Entry, Session } from './model.js';
import { unifiedDiff } from './unified-diff.js';

/** Turns the two sides of each edit into a diff. The files themselves go no further. */
export const diff = eachSession(
  (session: Session<Draft>): Session => ({ ...session, entries: session.entries.map(withDiff) }),
);

function withDiff({ change, ...entry }: Draft): Entry {
  return change && !change.binary ? { ...entry, ...unifiedDiff(change.before, change.after) } : entry;
}
