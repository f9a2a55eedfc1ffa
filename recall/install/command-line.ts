import { parseArgs } from 'node:util';
import { join } from 'shlex';
import { isAbsolute, lastSegment, slashed } from '../../pipeline/paths/logged-paths.js';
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
  const at = programIndex(words);
  if (at === null) return null;
  const { positionals, values } = parseArgs({
    args: words.slice(at + 1),
    options: { db: { type: 'string' }, config: { type: 'string' } },
    strict: false,
  });
  const [command] = positionals;
  if (command === undefined) return null;
  const absolute = (word: unknown): string | undefined =>
    typeof word === 'string' && isAbsolute(word) ? word : undefined;
  const node = at > 0 ? absolute(words[0]) : undefined;
  return {
    command,
    launch: { node, bin: absolute(words[at]), archive: absolute(values.db), config: absolute(values.config) },
  };
}

function programIndex(words: readonly string[]): number | null {
  const [first = '', second = ''] = words;
  // What `install` writes. A checkout can have any name, so `--db` stands in for it.
  if (slashed(second).endsWith('/dist/cli/main.js') && (words.includes('--db') || second.includes('deja-etl')))
    return 1;
  // Wiring written by hand: `deja-etl mcp`, `npx -y deja-etl mcp`, `node /usr/local/bin/deja-etl mcp`.
  const hasRunner = /^(?:npx|node)(?:\.cmd|\.exe)?$/.test(lastSegment(first));
  const at = hasRunner ? words.findIndex((word, index) => index > 0 && !word.startsWith('-')) : 0;
  return /^deja-etl(?:\.cmd|@.+)?$/.test(lastSegment(words[at] ?? '')) ? at : null;
}

/** Words quoted for `sh`, or on Windows for `cmd`. */
export function shellLine(words: readonly string[], platform: NodeJS.Platform = process.platform): string {
  if (platform !== 'win32') return join([...words]);
  return words.map((word) => (/^[\w-]+$/.test(word) ? word : `"${word}"`)).join(' ');
}
