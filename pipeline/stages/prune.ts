import { kindsWith } from '../kinds.js';
import type { Draft, Session } from '../model.js';
import { outcomeOf } from '../outcome.js';
import { isAbsolute, lastSegment, slashed } from '../paths/logged-paths.js';

/** What someone said is nothing without its text. A compaction took place even if its summary is not logged. */
const NEEDS_TEXT: ReadonlySet<Draft['kind']> = new Set(
  [...kindsWith('person'), ...kindsWith('prose')].filter((kind) => kind !== 'compaction'),
);

/** Drops blank messages, and what a result says a second time: the answer before it, and the task's edits. */
export function prune(session: Session<Draft>): Session<Draft> {
  const entries: Draft[] = [];
  const repeats = [...(session.repeats ?? [])];
  const files = new EditedFiles();
  // A result's own list of edits follows it, so a task ends at the first entry after that list.
  let task = 0;
  let concluded = false;
  let lastIndex = -1;
  for (const entry of session.entries) {
    if (concluded && !entry.change?.restated) task++;
    concluded = entry.subagent === null && (entry.kind === 'result' || entry.change?.restated === true);
    if (NEEDS_TEXT.has(entry.kind) && !entry.text?.trim()) continue;
    const earlier = entry.kind === 'edit' ? files.restatedBy(entry, task, entries.length) : undefined;
    if (earlier) {
      repeats.push(entry.key);
      const first = entries[earlier.place];
      if (first && earlier.edits === 1) entries[earlier.place] = withWholeFile(first, entry);
      continue;
    }
    const last = entries[lastIndex];
    if (last && repeatsAnswer(entry, last)) {
      // The answer's key and place stay, since an earlier run may have archived it before the result came.
      entries[lastIndex] = { ...entry, key: last.key, time: last.time };
      continue;
    }
    if (entry.kind !== 'usage') lastIndex = entries.length;
    entries.push(entry);
  }
  return { ...session, entries, repeats };
}

function repeatsAnswer(entry: Draft, last: Draft): boolean {
  return (
    entry.kind === 'result' &&
    last.kind === 'answer' &&
    entry.subagent === last.subagent &&
    entry.text?.trim() === last.text?.trim()
  );
}

/** An edit that was logged only as a passage or a patch takes the file's two sides from the result, and becomes exact. */
function withWholeFile(edit: Draft, { change, tool, summary }: Draft): Draft {
  const isWhole = edit.change !== null && !edit.change.passage;
  return isWhole || !change || change.binary ? edit : { ...edit, change, tool, summary, diff: null };
}

/** A file's latest edit. */
interface LatestEdit {
  readonly task: number;
  /** Its index among the entries that are kept. */
  readonly place: number;
  /** How often the session has edited the file so far. */
  readonly edits: number;
  /** The contents that the edit, and the results that restate it, give the file. */
  readonly afters: Set<string | undefined>;
}

/** Follows a session's edits, to tell whether a result's list of changes restates one or is the only record of it. */
class EditedFiles {
  readonly #byFileName = new Map<string, Map<string, LatestEdit>>();

  /** The edit that this one restates. If there is none, this one is remembered. */
  restatedBy(edit: Draft, task: number, place: number): LatestEdit | undefined {
    if (outcomeOf(edit) === 'failed' || edit.status === 'refused') return undefined;
    const path = slashed(edit.path ?? '').replace(/^\.\//, '');
    const namesakes = this.#byFileName.get(lastSegment(path)) ?? new Map<string, LatestEdit>();
    this.#byFileName.set(lastSegment(path), namesakes);
    // One block may give a path from the project and another from the root.
    const earlier = namesakes.get(path) ?? [...namesakes].find(([other]) => sameTail(path, other))?.[1];
    const after = edit.change?.after;
    if (earlier && edit.change?.restated && (earlier.task === task || earlier.afters.has(after))) {
      // A later task's result may list the file again.
      earlier.afters.add(after);
      return earlier;
    }
    namesakes.set(path, { task, place, edits: (earlier?.edits ?? 0) + 1, afters: new Set([after]) });
    return undefined;
  }
}

function sameTail(a: string, b: string): boolean {
  return (isAbsolute(a) && a.endsWith(`/${b}`)) || (isAbsolute(b) && b.endsWith(`/${a}`));
}
