// Which edit wrote each line of a change. It goes by content and order in time, and would rather name none than a wrong one.
import { groupBy } from '../../pipeline/lists.js';
import { isOnWindows, lastSegment } from '../../pipeline/paths/logged-paths.js';
import { changedKeys, isTelling, squeezed } from './line-keys.js';
import type { FileChange } from './repository.js';
import type { Span, Writing } from './steps.js';
import type { Change, WantedLine } from './target.js';

/** A line of a change, and what wrote it. */
export interface Credit {
  readonly path: string;
  readonly key: string;
  readonly writing: Writing | undefined;
}

/** By the last segment of the file's path. */
export type Writings = ReadonlyMap<string, readonly Writing[]>;

export const DAY = 86_400_000;
/** A squash is dated when it is merged, which may be weeks after the work. */
export const EDITS_REACH = 30 * DAY;
/** Git's times are whole seconds. */
const ROUNDING = 1000;
/** An edit that went into a change has much of itself there. One that shares a few stock lines with it has not. */
const LEAST_SHARE = 0.25;
const MANY_LINES = 8;
/** What a session must have in a change, unless it has half of it: so many different lines, or characters in the very file. */
const ENOUGH_LINES = 3;
const ENOUGH_CHARACTERS = 30;
const RECENT = 2 * DAY;
const SMALL_PART = 0.1;
/** A line of this length is no accident, even as a part of a longer one. */
const DISTINCT = 20;
/** Looking for parts of lines takes their number times the text, so it ends after this many characters for a file. */
const MOST_SEARCHED = 200_000_000;

export function spanOf({ begun, authored, committed }: Change, reach: number): Span {
  return [begun - reach, Math.max(authored, committed) + ROUNDING];
}

export function namesOf({ path, former }: Pick<FileChange, 'path' | 'former'>): string[] {
  return [...new Set([path, former ?? path].map(lastSegment))];
}

export function isSameFile({ path: written }: Writing, path: string): boolean {
  if (written === null) return false;
  const fold = (text: string): string => (isOnWindows(written) ? text.toLowerCase() : text);
  return fold(`/${written}`).endsWith(fold(`/${path}`));
}

/** A credit for each line that counts. `committer` is the session that made the commit, which needs no more proof. */
export function creditsOf(change: Change, writings: Writings, committer?: number): Credit[] {
  const credits = change.files.flatMap((file) => fileCredits(file, candidatesFor(file, change, writings)));
  if (credits.length === 0 && !change.wanted)
    return change.files.flatMap((file) => shortCredits(file, change, writings));
  const sure = new Set([committer]);
  for (const [sessionNo, own] of groupBy(credits, ({ writing }) => writing?.session_no)) {
    const distinct = [...new Map(own.map((credit) => [credit.key, credit])).values()];
    const inPlace = distinct.filter(({ writing, path }) => writing && isSameFile(writing, path));
    const characters = inPlace.reduce((sum, { key }) => sum + key.length, 0);
    const hasHalf = inPlace.length > 0 && 2 * own.length >= credits.length;
    const isEnough = distinct.length >= ENOUGH_LINES || characters >= ENOUGH_CHARACTERS || hasHalf;
    // A large change meets a few lines of older work by chance, above all when it deletes a file.
    const additions = distinct.filter(({ key }) => key.startsWith('+'));
    const isRecent = additions.some(({ writing }) => writing && writing.time >= change.begun - RECENT);
    const standsOut = isRecent || additions.length >= ENOUGH_LINES || own.length >= SMALL_PART * credits.length;
    if (isEnough && standsOut) sure.add(sessionNo);
  }
  const kept = credits.map((one) => (sure.has(one.writing?.session_no) ? one : { ...one, writing: undefined }));
  return change.wanted ? wantedCredits(change, change.wanted, kept, writings) : kept;
}

/** Edits of other files whose lines were moved into this one before the commit, as if they had been made to it. */
export function movedInto({ path, added, removed }: FileChange, edits: readonly Writing[]): Writing[] {
  const keys = new Set(changedKeys(added, removed).filter((key) => key.startsWith('+') && isTelling(key)));
  if (keys.size < MANY_LINES) return [];
  const name = lastSegment(path);
  return edits.flatMap((edit) => {
    if (edit.name === name || edit.added < MANY_LINES) return [];
    const shared = [...edit.keys].filter((key) => keys.has(key)).length;
    return shared >= MANY_LINES && 2 * shared >= Math.min(edit.added, keys.size) ? { ...edit, name } : [];
  });
}

/** Best first: the very file before one of its name, what came before the author's date, and then the latest. */
function candidatesFor(file: Pick<FileChange, 'path' | 'former'>, change: Change, writings: Writings): Writing[] {
  const [from, to] = spanOf(change, EDITS_REACH);
  const rank = (writing: Writing): number =>
    (isSameFile(writing, file.path) || isSameFile(writing, file.former ?? file.path) ? 0 : 2) +
    (writing.time <= change.authored + ROUNDING ? 0 : 1);
  return namesOf(file)
    .flatMap((name) => writings.get(name) ?? [])
    .filter(({ time }) => time >= from && time <= to)
    .sort((a, b) => rank(a) - rank(b) || b.time - a.time || b.seq - a.seq);
}

function fileCredits({ path, added, removed }: FileChange, candidates: readonly Writing[]): Credit[] {
  const keys = changedKeys(added, removed).filter(isTelling);
  const distinct = new Set(keys);
  const writers = new Map<string, Writing>();
  const claim = (writing: Writing, shared: readonly string[]): void => {
    const additions = shared.filter((key) => key.startsWith('+')).length;
    const isIn =
      shared.length >= MANY_LINES ||
      2 * shared.length >= distinct.size ||
      (additions > 0 ? additions >= LEAST_SHARE * writing.added : shared.length >= LEAST_SHARE * writing.removed);
    if (isIn) for (const key of shared) if (!writers.has(key)) writers.set(key, writing);
  };
  const sharedWith = (writing: Writing): string[] => [...writing.keys].filter((key) => distinct.has(key));
  for (const writing of candidates) claim(writing, sharedWith(writing));

  // A formatter splits and joins lines, and an edit may name only a part of one.
  let searched = 0;
  let open = [...distinct].filter((key) => key.length > DISTINCT);
  for (const writing of candidates) {
    open = open.filter((key) => !writers.has(key));
    searched += open.length * (writing.after.length + writing.before.length);
    if (open.length === 0 || searched > MOST_SEARCHED) break;
    const reflowed = open.filter((key) => holds(writing, key));
    if (reflowed.length > 0) claim(writing, [...new Set([...reflowed, ...sharedWith(writing)])]);
  }
  return keys.map((key) => ({ path, key, writing: writers.get(key) }));
}

/** A change of short lines alone, such as a setting's, needs a recent edit of the very file that made just that change. */
function shortCredits(file: FileChange, change: Change, writings: Writings): Credit[] {
  const keys = [...new Set(changedKeys(file.added, file.removed))];
  const writing = candidatesFor(file, change, writings).find(
    (one) =>
      isSameFile(one, file.path) &&
      one.time >= change.begun - RECENT &&
      one.keys.size === keys.length &&
      keys.every((key) => one.keys.has(key)),
  );
  return keys.map((key) => ({ path: file.path, key, writing }));
}

function holds({ after, before }: Writing, key: string): boolean {
  const [has, lacks] = key.startsWith('+') ? [after, before] : [before, after];
  return has.includes(key.slice(1)) && !lacks.includes(key.slice(1));
}

function wantedCredits(change: Change, wanted: readonly WantedLine[], all: readonly Credit[], writings: Writings) {
  return [...groupBy(wanted, ({ path }) => path)].flatMap(([path, lines]): Credit[] => {
    const own = all.filter((credit) => credit.path === path);
    const writers = new Map(own.map(({ key, writing }) => [key, writing]));
    const proven = new Set(own.map(({ writing }) => writing));
    const candidates = candidatesFor(change.files.find((file) => file.path === path) ?? { path }, change, writings);
    const keys = lines.map(({ text }) => `+${squeezed(text)}`);
    return (keys.some(isTelling) ? keys.filter(isTelling) : keys).map((key) => {
      // A short line needs an edit that wrote others of the change. A long one may be older, if the change reformatted it.
      const isOwn = (writing: Writing): boolean =>
        (proven.has(writing) && writing.keys.has(key)) ||
        (key.length > DISTINCT && !writers.has(key) && isSameFile(writing, path) && writing.keys.has(key));
      return { path, key, writing: writers.get(key) ?? candidates.find(isOwn) };
    });
  });
}
