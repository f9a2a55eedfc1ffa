import { fullPath, tidyPath } from '../sessions/file-match.js';
import { readCommandLine } from './command-line.js';

/** Equal for lines that run the same command in the same folder, with or without a leading `cd` or a trailing `| tail`. */
export function commandKey(line: string, startedIn: string): string {
  const { command, directory } = readCommandLine(line);
  return `${tidyPath(fullPath(directory ?? '.', { dir: startedIn, root: null, name: null }))}\n${command}`;
}
