import { join, split } from 'shlex';
import { UserError } from '../../pipeline/errors.js';
import { isAbsolute, lastSegment, slashed } from '../../pipeline/paths.js';
import type { Launch } from './piece.js';

/** What follows `node` to run one of our commands. */
export function argumentsFor(launch: Launch, command: readonly string[]): string[] {
  const config = launch.config === undefined ? [] : ['--config', launch.config];
  return [launch.bin, ...command, '--db', launch.archive, ...config];
}

export interface Invocation {
  readonly command: string;
  /** Only absolute paths: the others cannot be checked from here. */
  readonly launch: Partial<Launch>;
}

/**
 * Reads words that start this program, wherever it lay when they were written; null for any other program's.
 * The command's name is no evidence, since deja-vu has an `mcp` and hooks of the same names.
 */
export function invocationOf(words: readonly string[]): Invocation | null {
  const absolute = (word: string | undefined): string | undefined => (word && isAbsolute(word) ? word : undefined);
  const flag = (name: string): string | undefined =>
    words.includes(name) ? absolute(words[words.indexOf(name) + 1]) : undefined;

  const [first = '', second = ''] = words;
  const installed =
    slashed(second).endsWith('/dist/cli/main.js') && (words.includes('--db') || /deja-etl/.test(second));
  // Wiring written by hand: `deja-etl mcp`, or `npx -y deja-etl mcp`.
  const named = /^npx(?:\.cmd)?$/.test(lastSegment(first)) ? words.findIndex((w, i) => i > 0 && !w.startsWith('-')) : 0;
  const at = installed ? 1 : /^deja-etl(?:\.cmd|@.+)?$/.test(lastSegment(words[named] ?? '')) ? named : -1;
  const command = words[at + 1];
  if (at < 0 || command === undefined) return null;
  const node = at > 0 ? absolute(first) : undefined;
  return { command, launch: { node, bin: absolute(words[at]), archive: flag('--db'), config: flag('--config') } };
}

/** Words quoted for `sh`, or on Windows for `cmd`. */
export function shellLine(words: readonly string[], platform: NodeJS.Platform = process.platform): string {
  if (platform !== 'win32') return join([...words]);
  return words.map((word) => (/^[\w-]+$/.test(word) ? word : `"${word}"`)).join(' ');
}

/** A line that Junie runs through `sh -c`, or on Windows `cmd /c`. */
export function hookLine(words: readonly string[], platform: NodeJS.Platform = process.platform): string {
  if (platform !== 'win32') return shellLine(words, platform);
  const unsafe = words.find((word) => /["%^]/.test(word));
  if (unsafe) throw new UserError(`cannot name ${unsafe} in a hook: cmd rewrites ", % and ^. Use another path.`);
  // `cmd /c` strips the outer quotes of a line that starts with one.
  return `call ${shellLine(words, platform)}`;
}

/**
 * The reverse of `hookLine`. A line that does not split, or that chains commands, is the person's own work:
 * it has no words, and so is never taken for ours.
 */
export function wordsOf(line: string): string[] {
  if (/[;&|\n]/.test(line.replace(/'[^']*'|"[^"]*"|>&/g, ''))) return [];
  if (line.startsWith('call "')) return [...line.slice(5).matchAll(/"([^"]*)"|\S+/g)].map((word) => word[1] ?? word[0]);
  try {
    return split(line);
  } catch {
    return [];
  }
}
