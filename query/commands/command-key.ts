import { bareLine } from '../../pipeline/commands/command-line.js';
import { slashed } from '../../pipeline/paths/logged-paths.js';
import { fullPath, tidyPath } from '../sessions/file-match.js';
import type { ToRoot } from '../sessions/project-paths.js';

const ABSOLUTE_PATH = /(?<=^|[\s'"=])(?:[A-Za-z]:)?[\\/][^\s'"`;&|:)]+/g;

/** Equal for lines that run the same command in the same folder, with or without a leading `cd` or a trailing `| tail`. */
export function commandKey(line: string, startedIn: string, toRoot: ToRoot = (path) => path): string {
  const { command, directory } = bareLine(line);
  return `${tidyPath(toRoot(fullPath(directory ?? '.', { dir: startedIn })))}\n${withRootPaths(command, toRoot)}`;
}

/** The command as it would be typed in the project's root, and not in a worktree. */
export function withRootPaths(command: string, toRoot: ToRoot): string {
  return command.replace(ABSOLUTE_PATH, (path) => slashed(toRoot(path)));
}

/** What is the same in every worktree. */
export function withoutPaths(command: string): string {
  return command.replace(ABSOLUTE_PATH, ' ');
}

/** The longest piece of a command that is the same in every worktree. */
export function partWithoutPaths(command: string): string {
  return command.split(ABSOLUTE_PATH).reduce((longest, part) => (part.length > longest.length ? part : longest));
}
