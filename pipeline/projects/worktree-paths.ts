import { homeOf, slashed } from '../paths/logged-paths.js';

/** What the path of a worktree tells, even when the folder is gone. */
export interface WorktreePath {
  /** The main checkout. Where the path tells only its name, a folder of that name stands in for it. */
  readonly checkout: string;
  /** What the checkout may be called, the likeliest first. Empty if the path tells where it is. */
  readonly names: readonly string[];
  /** The segments below the worktree, if its name is a single one. */
  readonly inner: readonly string[];
  /** Whether its name can have slashes, so that `inner` may start with more of the name. */
  readonly slashes: boolean;
}

interface Shape {
  /** Matches up to the end of the worktree's folder. Without the group `repo`, the checkout is what precedes it. */
  readonly pattern: RegExp;
  readonly slashes: boolean;
  /** What the tool may add to the repository's name. */
  readonly added?: RegExp | undefined;
}

const SEGMENT = '[^/]+';

/** In a template, `<repo>` is the repository's name, `<name>` any segment, and `<name…>` a name that can have slashes. */
function shape(template: string, added?: RegExp): Shape {
  const source = template.replace('<repo>', `(?<repo>${SEGMENT})`).replace(/<name…?>/g, SEGMENT);
  return { pattern: new RegExp(`${source}(?=/|$)`, 'i'), slashes: template.includes('…'), added };
}

const HOME = '(?<=^(?:(?://[?.]/)?[a-z]:|/mnt/[a-z]|/var)?/(?:home|users)/[^/]{1,64}|^/root)';

/** The match that starts first counts, since a worktree can hold others. Of two that start together, the earlier row. */
const SHAPES: readonly Shape[] = [
  // In a tool's own folder.
  shape('(?<store>/conductor/workspaces)/<repo>/<name>', /-v\d+$/),
  shape('(?<store>/[.](?:codex|cline)/worktrees)/<name>/<repo>'),
  shape('(?<store>/JetBrains/Air/agents/<name>)/<name>/<repo>'),
  shape('(?<store>/[.]?vibe-kanban/worktrees)/<name>/<repo>'),
  shape('(?<store>/[.]cursor/worktrees)/<repo>/<name>', /__(?:Workspace|SSH|WSL|Container)_.*/),
  shape('(?<store>/[.](?:windsurf|t3)/worktrees)/<repo>/<name>'),
  shape('(?<store>/copilot-worktrees)/<repo>/<name>'),
  shape('(?<store>/[.](?:superset|config/superpowers)/worktrees)/(?![0-9a-f-]{36}/)<repo>/<name…>'),
  shape(`${HOME}(?<store>/(?:[.]?|[.]claude-|git-)worktrees)/<repo>/<name…>`),
  // Inside the checkout.
  shape('/[.](?:claude|gemini|qwen|kilo|kilocode)/worktrees/<name>'),
  shape('/[.]conductor/<name>'),
  shape('/[.](?:worktrees|trees|(?:claude|codex|git)-worktrees|(?:agents|git)/worktrees)/<name…>'),
  // Beside it. A folder such as `git-worktrees` is named for a tool, and holds those of any repository.
  shape('(?<!/|/[.]?(?:git|claude|codex|copilot|cursor|agent))(?:[.]|__|-)worktrees/<name…>'),
];

const ANY_SHAPE = /trees|conductor|jetbrains/i;

export function readWorktreePath(path: string): WorktreePath | undefined {
  if (!ANY_SHAPE.test(path)) return undefined;
  const text = path.replaceAll('\\', '/');
  const [first] = SHAPES.flatMap((row) => {
    const match = row.pattern.exec(text);
    return match && (match.groups || canBeCheckout(text.slice(0, match.index))) ? { ...row, match } : [];
  }).sort((a, b) => a.match.index - b.match.index);
  if (!first) return undefined;
  const { match, slashes, added } = first;
  const inner = text
    .slice(match.index + match[0].length)
    .split('/')
    .filter(Boolean);
  const { store = '', repo } = match.groups ?? {};
  const front = path.slice(0, match.index + store.length);
  if (repo === undefined) return { checkout: front, names: [], inner, slashes };
  const names = [...new Set([repo, (added && repo.replace(added, '')) || repo])];
  return { checkout: `${front}${path[front.length]}${repo}`, names, inner, slashes };
}

/** A worktree in a store that files them by an id, so that only the store's other files tell whose it is. */
export function isNamelessWorktree(path: string): boolean {
  return /\/(?:(?:opencode|kilo)\/worktree\/[^/]+|\.superset\/worktrees\/[0-9a-f-]{36}|\.claude-squad\/worktrees)\/[^/]/i.test(
    slashed(path),
  );
}

function canBeCheckout(logged: string): boolean {
  const folder = slashed(logged);
  return !/^(?:[a-z]:)?$/i.test(folder) && homeOf(folder)?.length !== folder.length;
}

/** The folder that has the same files as `root`, which is the project of a session in `dir`. */
export function counterpartOf(dir: string, root: string): string {
  const { inner = [], slashes = true } = readWorktreePath(dir) ?? {};
  const text = dir.replaceAll('\\', '/');
  const tail = `/${inner.join('/')}`;
  if (slashes || inner.length === 0 || root.replaceAll('\\', '/').endsWith(tail)) return dir;
  return dir.slice(0, text.lastIndexOf(tail));
}
