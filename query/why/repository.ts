import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { UserError } from '../../pipeline/errors.js';
import { askGit, GitError, git } from './git.js';

/** The lines that a change added to one file, and removed from it. */
export interface FileChange {
  readonly path: string;
  /** Its name before the change, if that renamed it. */
  readonly former?: string | undefined;
  readonly added: string[];
  readonly removed: string[];
}

export interface Commit {
  readonly hash: string;
  readonly subject: string;
  readonly isMerge: boolean;
  /** Epoch milliseconds. */
  readonly authored: number;
  readonly committed: number;
  readonly files: FileChange[];
}

/** Where a line of `HEAD` comes from. */
export interface LineOrigin {
  readonly hash: string;
  readonly path: string;
  readonly text: string;
}

const MOST_COMMITS = 2000;
const ESCAPES: Readonly<Record<string, string>> = { t: '\t', n: '\n', r: '\r' };

/** The top of the work tree that holds a folder, or a bare repository itself. Null outside any. */
export async function rootOf(folder: string): Promise<string | null> {
  try {
    return resolve(folder, (await git(folder, ['rev-parse', '--show-cdup'])).trim());
  } catch (error) {
    if (error instanceof GitError && error.message.includes('not a git repository')) return null;
    throw error;
  }
}

/** The commit that a name such as `HEAD~2` stands for. The root comes with it, since starting git is most of the cost. */
export async function commitNamed(folder: string, name: string): Promise<{ root: string; hash: string } | null> {
  if (name.startsWith('-') || name.startsWith('^')) return null;
  const printed = await askGit(folder, ['rev-parse', '--show-cdup', '--verify', '--quiet', `${name}^{commit}`]);
  if (printed === null) return null;
  // A bare repository prints no way up.
  const [hash = '', up = ''] = printed.trimEnd().split('\n').reverse();
  return { root: resolve(folder, up), hash };
}

/** The commits of a range of hashes, oldest first. A merge only repeats the work of others. */
export async function hashesIn(root: string, range: string): Promise<string[]> {
  const flags = ['--no-merges', '--topo-order', '--reverse', `--max-count=${MOST_COMMITS + 1}`];
  const hashes = (await git(root, ['rev-list', ...flags, range, '--'])).split('\n').filter(Boolean);
  if (hashes.length > MOST_COMMITS) throw new UserError(`That is over ${MOST_COMMITS} commits. Name a shorter range.`);
  return hashes;
}

export async function readCommits(root: string, hashes: readonly string[]): Promise<Commit[]> {
  if (hashes.length === 0) return [];
  const diff = ['-r', '-p', '-U0', '-M', '--root', '--always', '--no-ext-diff', '--no-textconv', '--no-prefix'];
  const format = ['--encoding=UTF-8', '--format=commit %H %at %ct %P%x00%s'];
  return parseCommits(await git(root, ['diff-tree', '--stdin', ...diff, ...format], `${hashes.join('\n')}\n`));
}

function parseCommits(patch: string): Commit[] {
  const commits: Commit[] = [];
  let file: FileChange | undefined;
  let former = '';
  for (const row of patch.split('\n')) {
    if (row.startsWith('commit ')) {
      const [facts = '', subject = ''] = row.split('\0');
      const [, hash = '', authored, committed, ...parents] = facts.split(' ');
      const times = { authored: Number(authored) * 1000, committed: Number(committed) * 1000 };
      commits.push({ hash, subject, isMerge: parents.length > 1, ...times, files: [] });
    } else if (row.startsWith('diff ')) file = undefined;
    else if (file) {
      if (row.startsWith('+')) file.added.push(row.slice(1));
      else if (row.startsWith('-')) file.removed.push(row.slice(1));
    } else if (row.startsWith('--- ')) former = unquoted(row.slice(4));
    else if (row.startsWith('+++ ')) {
      const path = row === '+++ /dev/null' ? former : unquoted(row.slice(4));
      file = { path, former: former === path || former === '/dev/null' ? undefined : former, added: [], removed: [] };
      commits.at(-1)?.files.push(file);
    }
  }
  return commits;
}

/** Git ends a name that has a space with a tab, and quotes one that has a control character, a quote or a backslash. */
function unquoted(printed: string): string {
  const name = printed.replace(/\t$/, '');
  if (!name.startsWith('"')) return name;
  return name.slice(1, -1).replace(/\\(.)/g, (_, mark: string) => ESCAPES[mark] ?? mark);
}

/** The origins of some lines of `HEAD`, by their numbers from 1. With `-M`, a new test's stock lines would go to an old one. */
export async function originsOf(root: string, path: string, from: number, to: number) {
  const flags = ['--line-porcelain', '-w', '--no-textconv', '--no-ignore-revs-file', `-L${from},${to}`];
  const origins = new Map<number, LineOrigin>();
  let [hash, number, named] = ['', 0, path];
  for (const row of (await git(root, ['blame', ...flags, 'HEAD', '--', path])).split('\n')) {
    const header = /^([\da-f]{40,64}) \d+ (\d+)/.exec(row);
    if (header) [hash, number] = [header[1] ?? '', Number(header[2])];
    else if (row.startsWith('filename ')) named = unquoted(row.slice('filename '.length));
    else if (row.startsWith('\t')) origins.set(number, { hash, path: named, text: row.slice(1) });
  }
  return origins;
}

export function committedText(root: string, path: string): Promise<string | null> {
  return askGit(root, ['cat-file', 'blob', `HEAD:${path}`]);
}

export async function trackedPaths(root: string): Promise<string[]> {
  return (await askGit(root, ['ls-tree', '-r', '-z', '--name-only', 'HEAD']))?.split('\0') ?? [];
}

/** Those of the paths that are in the work tree, or in a commit. */
export async function knownPaths(root: string, hash: string | null, paths: readonly string[]): Promise<Set<string>> {
  const known = new Set(paths.filter((path) => existsSync(join(root, path))));
  const others = paths.filter((path) => !known.has(path) && !path.includes('\n'));
  if (hash === null || others.length === 0) return known;
  const answers = await git(root, ['cat-file', '--batch-check'], others.map((path) => `${hash}:${path}\n`).join(''));
  const rows = answers.split('\n');
  return new Set([...known, ...others.filter((_, n) => !rows[n]?.endsWith(' missing'))]);
}
