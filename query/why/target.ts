// From what a person typed to the changes that it names.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { diffArrays } from 'diff';
import { UserError } from '../../pipeline/errors.js';
import { groupBy } from '../../pipeline/lists.js';
import { slashed } from '../../pipeline/paths/logged-paths.js';
import { absolutePath } from '../../pipeline/paths/typed-paths.js';
import { type FileLines, linesNamed } from '../sessions/file-match.js';
import {
  type Commit,
  commitNamed,
  committedText,
  type FileChange,
  hashesIn,
  originsOf,
  readCommits,
  rootOf,
  trackedPaths,
} from './repository.js';
import type { WhyResult } from './results.js';

/** A commit, or what is not committed yet. */
export interface Change {
  readonly commit: Commit | null;
  /** When it was first and last recorded, in epoch milliseconds. */
  readonly authored: number;
  readonly committed: number;
  /** The earliest moment at which it is known to have been under way. */
  readonly begun: number;
  readonly files: readonly FileChange[];
  /** The lines that were asked about, if not all of them. */
  readonly wanted?: readonly WantedLine[];
}

export interface WantedLine {
  readonly path: string;
  readonly text: string;
}

export interface Target {
  readonly kind: WhyResult['kind'];
  readonly root: string;
  readonly changes: readonly Change[];
}

/** The folder does not have the target, and another may. */
export class NotHereError extends UserError {
  /** The message without its advice, which is for the command line. */
  readonly fact: string;

  constructor(fact: string, advice = '') {
    super(fact + advice);
    this.fact = fact;
  }
}

const LARGEST_FILE = 50_000_000;
/** Comparing takes time in the square of this. Beyond it, the whole file counts as new. */
const MOST_CHANGED_LINES = 3000;

export async function readTarget(typed: string, folder: string): Promise<Target> {
  if (typed.trim() === '') throw new UserError('Name a commit, a range such as main..HEAD, or lines such as FILE:42.');
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new NotHereError(`There is no folder ${folder}.`);
  const lines = linesNamed(typed);
  if (lines) return readLines(lines, folder);
  const named = async (name: string): Promise<{ root: string; hash: string }> => {
    const commit = await commitNamed(folder, name || 'HEAD');
    if (commit) return commit;
    const root = await rootOf(folder);
    if (root === null) throw new NotHereError(`${folder} is not in a git repository.`, ' Name one with --repo.');
    const advice = existsSync(absolutePath(name, folder)) ? ` For a file, name its lines too: ${name}:1-20.` : '';
    throw new NotHereError(`There is no commit "${name || 'HEAD'}" in ${root}.${advice}`);
  };
  const [start = '', end, ...others] = typed.trim().split(/\.{2,3}(?![\\/])/);
  if (end === undefined || others.length > 0) {
    const { root, hash } = await named(typed.trim());
    return commitsTarget('commit', root, [hash]);
  }
  // With three dots too, as in a pull request, it is what the second has and the first lacks.
  const [from, to] = await Promise.all([named(start), named(end)]);
  return rangeTarget(to.root, `${from.hash}..${to.hash}`);
}

export async function rangeTarget(root: string, range: string): Promise<Target> {
  return commitsTarget('range', root, await hashesIn(root, range));
}

async function commitsTarget(kind: Target['kind'], root: string, hashes: readonly string[]): Promise<Target> {
  return { kind, root, changes: (await readCommits(root, hashes)).map(changeOf) };
}

function changeOf(commit: Commit): Change {
  const { authored, committed, files } = commit;
  return { commit, authored, committed, begun: Math.min(authored, committed), files };
}

async function readLines({ path: typed, from, to }: FileLines, folder: string): Promise<Target> {
  const { root, path } = await locate(typed, folder);
  const committed = await committedText(root, path);
  const text = workingText(join(root, path)) ?? committed;
  if (text === null) throw new NotHereError(`There is no file ${typed} in ${root}.`);
  const [before, after] = [linesOf(committed ?? ''), linesOf(text)];
  if (from < 1 || to < from || from > after.length) {
    throw new UserError(
      `There is no line ${from}${to === from ? '' : `-${to}`} in ${path}, whose lines are 1-${after.length}.`,
    );
  }
  const { numbers, file } = compare(path, before, after);
  const asked = after.map((text, n) => ({ path, text, number: numbers[n] })).slice(from - 1, to);
  const kept = asked.flatMap(({ number }) => number ?? []);
  const origins = kept.length > 0 ? await originsOf(root, path, kept[0] ?? 1, kept.at(-1) ?? 1) : undefined;
  const byCommit = groupBy(
    kept.flatMap((number) => origins?.get(number) ?? []),
    ({ hash }) => hash,
  );
  const changes: Change[] = (await readCommits(root, [...byCommit.keys()]))
    .map((commit) => ({ ...changeOf(commit), wanted: byCommit.get(commit.hash) ?? [] }))
    .sort((a, b) => a.authored - b.authored);
  const wanted = asked.filter(({ number }) => number === undefined);
  if (wanted.length > 0) {
    const head = await commitNamed(root, 'HEAD');
    const [last] = await readCommits(root, head === null ? [] : [head.hash]);
    const begun = last ? Math.min(last.authored, statSync(join(root, path)).mtimeMs) : 0;
    const always = Number.POSITIVE_INFINITY;
    changes.push({ commit: null, authored: always, committed: always, begun, files: [file], wanted });
  }
  return { kind: 'lines', root, changes };
}

/** A path is taken from the folder, else from the top of its repository, else as the end of one tracked path. */
async function locate(typed: string, folder: string): Promise<{ root: string; path: string }> {
  const given = absolutePath(typed, folder);
  if (existsSync(given)) {
    const file = realpathSync(given);
    const root = (await rootOf(dirname(file))) ?? dirname(file);
    return { root, path: slashed(relative(root, file)) };
  }
  const root = await rootOf(folder);
  if (root === null) throw new NotHereError(`There is no file ${given}.`);
  const path = slashed(isAbsolute(typed) ? relative(root, typed) : typed);
  if (path.startsWith('../')) throw new NotHereError(`There is no file ${given}.`);
  if (existsSync(join(root, path))) return { root, path };
  const tracked = await trackedPaths(root);
  const ends = tracked.includes(path) ? [path] : tracked.filter((one) => one.endsWith(`/${path}`));
  if (ends.length > 1)
    throw new UserError(`Several files are called ${basename(path)}: ${ends.slice(0, 5).join(', ')}.`);
  return { root, path: ends[0] ?? path };
}

function workingText(file: string): string | null {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return null;
  if (!stats.isFile() || stats.size > LARGEST_FILE) throw new UserError(`${file} is not a file of text.`);
  return readFileSync(file, 'utf8');
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
}

/** Git would pass the work tree's file through its filters. `numbers` has each line's number in `before`, if it is there. */
function compare(path: string, before: readonly string[], after: readonly string[]) {
  const bare = (lines: readonly string[]): string[] => lines.map((line) => line.replace(/\s+/g, ''));
  const parts = diffArrays(bare(before), bare(after), { maxEditLength: MOST_CHANGED_LINES }) ?? [
    { added: false, removed: true, count: before.length },
    { added: true, removed: false, count: after.length },
  ];
  const file: FileChange = { path, added: [], removed: [] };
  const numbers: (number | undefined)[] = [];
  let at = 0;
  for (const { added, removed, count } of parts) {
    for (let n = 0; n < count; n++) {
      if (removed) file.removed.push(before[at++] ?? '');
      else if (!added) numbers.push(++at);
      else file.added.push(after[numbers.push(undefined) - 1] ?? '');
    }
  }
  return { numbers, file };
}
