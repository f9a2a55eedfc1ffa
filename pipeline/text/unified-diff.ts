import { diffArrays } from 'diff';
import { aroundChanges } from './around-changes.js';
import { type DiffLine, formatHunks, type Hunk } from './hunks.js';

export interface UnifiedDiff {
  /** Hunks only: the path has a column of its own. */
  readonly diff: string;
  readonly linesAdded: number;
  readonly linesRemoved: number;
}

/** `removed` old lines from index `oldAt` give way to `added` new lines from index `newAt`. */
interface Replacement {
  readonly oldAt: number;
  readonly removed: number;
  readonly newAt: number;
  readonly added: number;
}

/** The unchanged lines that a hunk shows on each side of a change. */
export const CONTEXT_LINES = 3;

// Myers' search costs about edits × (edits + lines). A budget of steps, unlike a timeout, gives the same diff every run.
const MAX_EDITS = 1000;
const MAX_STEPS = 20_000_000;

/** A correct diff in bounded time. It is minimal unless more than MAX_EDITS lines that both sides have were moved. */
export function unifiedDiff(before: string, after: string): UnifiedDiff {
  const middle = aroundChanges(before.replaceAll('\r\n', '\n'), after.replaceAll('\r\n', '\n'), CONTEXT_LINES);
  const oldLines = linesOf(middle.before);
  const newLines = linesOf(middle.after);
  const replacements = replacementsOf(oldLines, newLines);
  const hunks: Replacement[][] = [];
  for (const next of replacements) {
    const hunk = hunks.at(-1);
    const last = hunk?.at(-1);
    if (hunk && last && next.oldAt - (last.oldAt + last.removed) <= 2 * CONTEXT_LINES) hunk.push(next);
    else hunks.push([next]);
  }
  return {
    diff: formatHunks(hunks.map((hunk) => withContext(hunk, oldLines, newLines, middle.skipped))),
    linesAdded: replacements.reduce((sum, { added }) => sum + added, 0),
    linesRemoved: replacements.reduce((sum, { removed }) => sum + removed, 0),
  };
}

/** With their endings, so that an unfinished last line differs from its finished twin, as it does for git. */
function linesOf(text: string): string[] {
  const lines: string[] = [];
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    lines.push(text.slice(start, end));
    start = end;
  }
  return lines;
}

function replacementsOf(oldLines: readonly string[], newLines: readonly string[]): Replacement[] {
  let head = 0;
  let oldEnd = oldLines.length;
  let newEnd = newLines.length;
  while (head < oldEnd && head < newEnd && oldLines[head] === newLines[head]) head++;
  while (oldEnd > head && newEnd > head && oldLines[oldEnd - 1] === newLines[newEnd - 1]) {
    oldEnd--;
    newEnd--;
  }

  const replacements: Replacement[] = [];
  let oldAt = head;
  let newAt = head;
  const replaceUpTo = (oldIndex: number, newIndex: number): void => {
    if (oldIndex > oldAt || newIndex > newAt) {
      replacements.push({ oldAt, removed: oldIndex - oldAt, newAt, added: newIndex - newAt });
    }
    oldAt = oldIndex + 1;
    newAt = newIndex + 1;
  };
  for (const [oldIndex, newIndex] of commonLines(oldLines.slice(head, oldEnd), newLines.slice(head, newEnd))) {
    replaceUpTo(head + oldIndex, head + newIndex);
  }
  replaceUpTo(oldEnd, newEnd);
  return replacements;
}

/** Index pairs of the lines that stay; none if finding them would pass the budget. */
function* commonLines(oldLines: readonly string[], newLines: readonly string[]): Iterable<[number, number]> {
  if (oldLines.length === 0 || newLines.length === 0) return;
  // A line that the other side lacks cannot stay. Leaving those out makes a rewrite as cheap as a small edit.
  const shared = (lines: readonly string[], other: readonly string[]): { line: string; index: number }[] => {
    const others = new Set(other);
    return lines.map((line, index) => ({ line, index })).filter(({ line }) => others.has(line));
  };
  const olds = shared(oldLines, newLines);
  const news = shared(newLines, oldLines);
  if (olds.length === 0) return;
  const maxEditLength = Math.min(MAX_EDITS, Math.ceil(MAX_STEPS / (olds.length + news.length)));
  const changes = diffArrays(olds, news, { comparator: (a, b) => a.line === b.line, maxEditLength }) ?? [];
  let oldAt = 0;
  let newAt = 0;
  for (const { added, removed, count } of changes) {
    for (let n = 0; n < count && !added && !removed; n++)
      yield [olds[oldAt + n]?.index ?? 0, news[newAt + n]?.index ?? 0];
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
}

function withContext(
  parts: readonly Replacement[],
  oldLines: readonly string[],
  newLines: readonly string[],
  skipped: number,
): Hunk {
  const lines: DiffLine[] = [];
  const copy = (mark: DiffLine['mark'], from: number, count: number): void => {
    for (const text of (mark === '+' ? newLines : oldLines).slice(from, from + count)) lines.push({ mark, text });
  };
  const at = Math.max(0, (parts[0]?.oldAt ?? 0) - CONTEXT_LINES);
  let reached = at;
  for (const { oldAt, removed, newAt, added } of parts) {
    copy(' ', reached, oldAt - reached);
    copy('-', oldAt, removed);
    copy('+', newAt, added);
    reached = oldAt + removed;
  }
  copy(' ', reached, CONTEXT_LINES);
  return { at: skipped + at, lines };
}
