import type { Content, DiffFit, Draft, Entry, FileChange, Session } from '../model.js';
import { unifiedDiff } from '../text/unified-diff.js';
import { LEFT_OUT } from './cap.js';

type Diff = Pick<Content, 'diff' | 'diffFit' | 'linesAdded' | 'linesRemoved'>;

/** Turns the two sides of each edit into a diff, and counts its lines. The files themselves go no further. */
export function diff(session: Session<Draft>): Session {
  return { ...session, entries: session.entries.map(withDiff) };
}

/** Spelt out, because a rest pattern makes objects that V8 copies and reads several times slower. */
function withDiff(draft: Draft): Entry {
  const { diff, diffFit, linesAdded, linesRemoved } = diffOf(draft);
  const { key, alias, time, subagent, revision, suppliers, origin, inherited, doneBy, copyOf } = draft;
  const { branch, standIn, verdict, error, byPerson } = draft;
  const { kind, text, output, summary, status, exitCode, tool, path, generated, usage } = draft;
  const truncated = draft.truncated || (diff !== null && lacksAnImage(draft));
  // biome-ignore format: a line each would hide that this is a plain copy
  return {
    key, alias, time, subagent, revision, suppliers, origin, inherited, doneBy, copyOf,
    branch, standIn, verdict, error, byPerson,
    kind, text, output, summary, status, exitCode, tool, path, generated, truncated, usage,
    diff, diffFit, linesAdded, linesRemoved,
  };
}

/** The sides are looked at whole: two images that differ leave the same mark, so their diff would not show it. */
function lacksAnImage({ change, diff }: Draft): boolean {
  return [diff, change?.before, change?.after].some((text) => text?.includes(`;base64,${LEFT_OUT}`));
}

function diffOf(draft: Draft): Diff {
  const { change, diff, diffFit } = draft;
  // Redaction may already have found that the diff will not fit.
  if (change && !change.binary) return compared(change, diffFit === 'loose');
  if (diff === null) return draft;
  const count = (mark: RegExp): number => diff.match(mark)?.length ?? 0;
  return { diff, diffFit: diffFit ?? 'loose', linesAdded: count(/\n\+/g), linesRemoved: count(/\n-/g) };
}

function compared({ before, after, passage }: FileChange, isLoose: boolean): Diff {
  // A passage may stop inside a line, which says nothing about how the file ends.
  const lines = (text: string): string => (!passage || text === '' || text.endsWith('\n') ? text : `${text}\n`);
  const { diff, linesAdded, linesRemoved } = unifiedDiff(lines(before), lines(after));
  return { diff, linesAdded, linesRemoved, diffFit: passage || isLoose ? 'loose' : fitOf([before, after]) };
}

/** Our diffs end their lines in LF, whatever the file does. */
function fitOf(sides: readonly string[]): DiffFit {
  if (!sides.some((text) => text.includes('\r\n'))) return 'exact';
  return sides.some((text) => /(?<!\r)\n/.test(text)) ? 'loose' : 'crlf';
}
