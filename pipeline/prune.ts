import { eachSession } from './each-session.js';
import type { Draft, Session } from './model.js';
import { isAbsolute, lastSegment, slashed } from './paths.js';

const NEEDS_TEXT: ReadonlySet<Draft['kind']> = new Set([
  'prompt',
  'attachment',
  'answer',
  'result',
  'thought',
  'question',
  'reply',
  'plan',
]);

/** Drops blank messages, and what a result says a second time: the answer before it, and the task's edits. */
export const prune = eachSession(pruneSession);

export function pruneSession(session: Session<Draft>): Session<Draft> {
  const entries: Draft[] = [];
  const isRestated = restatedEdits();
  let lastIndex = -1;
  for (const entry of session.entries) {
    if (NEEDS_TEXT.has(entry.kind) && !entry.text?.trim()) continue;
    if (entry.kind === 'edit' && isRestated(entry)) continue;
    const last = entries[lastIndex];
    if (last && repeats(entry, last)) {
      // The answer's key and place stay, since an earlier run may have archived it before the result came.
      entries[lastIndex] = { ...entry, key: last.key, time: last.time };
      continue;
    }
    if (entry.kind !== 'usage') lastIndex = entries.length;
    entries.push(entry);
  }
  return { ...session, entries };
}

function repeats(entry: Draft, last: Draft): boolean {
  return (
    entry.kind === 'result' &&
    last.kind === 'answer' &&
    entry.subagent === last.subagent &&
    entry.text?.trim() === last.text?.trim()
  );
}

/**
 * Tells, edit by edit, whether a result's list of changes only restates something. It is the sole record when the agent
 * edited through an MCP tool, which leaves no edit block.
 */
function restatedEdits(): (edit: Draft) => boolean {
  const byFileName = new Map<string, Map<string, Draft>>();
  return (edit) => {
    const path = slashed(edit.path ?? '');
    const namesakes = byFileName.get(lastSegment(path)) ?? new Map<string, Draft>();
    byFileName.set(lastSegment(path), namesakes);
    if (edit.change?.restated) {
      // One block may give a path from the project and another from the root.
      const earlier = namesakes.get(path) ?? [...namesakes].find(([other]) => sameTail(path, other))?.[1];
      if (earlier && (!earlier.change?.restated || earlier.change.after === edit.change.after)) return true;
    }
    namesakes.set(path, edit);
    return false;
  };
}

function sameTail(a: string, b: string): boolean {
  return (isAbsolute(a) && a.endsWith(`/${b}`)) || (isAbsolute(b) && b.endsWith(`/${a}`));
}
