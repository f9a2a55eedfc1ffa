import type { Draft, Session } from '../model.js';
import { isAbsolute, lastSegment, slashed } from '../paths.js';
import { eachSession } from './each-session.js';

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
  // A result's own list of edits follows it, so a task ends at the first entry after that list.
  let task = 0;
  let concluded = false;
  let lastIndex = -1;
  for (const entry of session.entries) {
    if (concluded && !entry.change?.restated) task++;
    concluded = entry.subagent === null && (entry.kind === 'result' || entry.change?.restated === true);
    if (NEEDS_TEXT.has(entry.kind) && !entry.text?.trim()) continue;
    if (entry.kind === 'edit' && isRestated(entry, task)) continue;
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

/** A file's latest edit. */
interface Seen {
  readonly task: number;
  readonly after: string | undefined;
}

/**
 * Tells, edit by edit, whether a result's list of changes only restates something. It is the sole record when the agent
 * edited through an MCP tool, which leaves no edit block.
 */
function restatedEdits(): (edit: Draft, task: number) => boolean {
  const byFileName = new Map<string, Map<string, Seen>>();
  return (edit, task) => {
    const path = slashed(edit.path ?? '');
    const namesakes = byFileName.get(lastSegment(path)) ?? new Map<string, Seen>();
    byFileName.set(lastSegment(path), namesakes);
    if (edit.change?.restated) {
      // One block may give a path from the project and another from the root.
      const earlier = namesakes.get(path) ?? [...namesakes].find(([other]) => sameTail(path, other))?.[1];
      if (earlier && (earlier.task === task || earlier.after === edit.change.after)) return true;
    }
    namesakes.set(path, { task, after: edit.change?.after });
    return false;
  };
}

function sameTail(a: string, b: string): boolean {
  return (isAbsolute(a) && a.endsWith(`/${b}`)) || (isAbsolute(b) && b.endsWith(`/${a}`));
}
