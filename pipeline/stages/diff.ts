import type { Draft, Entry, Session } from '../model.js';
import { unifiedDiff } from '../unified-diff.js';
import { eachSession } from './each-session.js';

/** Turns the two sides of each edit into a diff. The files themselves go no further. */
export const diff = eachSession(
  (session: Session<Draft>): Session => ({ ...session, entries: session.entries.map(withDiff) }),
);

/** Spelt out, because a rest pattern makes objects that V8 copies and reads several times slower. */
function withDiff(draft: Draft): Entry {
  const { change } = draft;
  const { diff, linesAdded, linesRemoved } =
    change && !change.binary ? unifiedDiff(change.before, change.after) : draft;
  const { key, alias, time, subagent, revision, suppliers } = draft;
  const { kind, text, output, summary, status, exitCode, tool, path, generated, truncated, usage } = draft;
  // biome-ignore format: a line each would hide that this is a plain copy
  return {
    key, alias, time, subagent, revision, suppliers,
    kind, text, output, summary, status, exitCode, tool, path, diff, linesAdded, linesRemoved, generated, truncated, usage,
  };
}
