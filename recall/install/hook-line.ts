import { join, split } from 'shlex';
import { UserError } from '../../pipeline/errors.js';
import type { Shell } from '../../sources/hooks.js';
import { shellLine } from './command-line.js';

// A hook that cannot start, as after Node has moved, makes one agent deny every tool and others print an error each
// time. So a line is silent on stderr and exits 0 whatever happens. `doctor` reports what is missing.

interface Dialect {
  readonly before: string;
  readonly after: string;
  join(words: readonly string[]): string;
  split(text: string): string[];
}

/** PowerShell takes typographic quotes for plain ones. */
const POWERSHELL_QUOTE = /['\u2018-\u201b]/g;
const POWERSHELL_WORD = /'((?:[^'\u2018-\u201b]|['\u2018-\u201b]{2})*)'|\S+/g;

const DIALECTS: Record<Shell, Dialect> = {
  powershell: {
    before: 'try { & ',
    after: ' 2>$null } catch {}; exit 0',
    join: (words) =>
      words.map((word) => (/^[\w-]+$/.test(word) ? word : `'${word.replace(POWERSHELL_QUOTE, '$&$&')}'`)).join(' '),
    split: (text) =>
      [...text.matchAll(POWERSHELL_WORD)].map(
        ([word, quoted]) => quoted?.replace(/(['\u2018-\u201b])\1/g, '$1') ?? word,
      ),
  },
  cmd: {
    // `cmd /c` strips the outer quotes of a line that starts with one.
    before: 'call ',
    after: ' 2>nul || exit 0',
    join(words) {
      const unsafe = words.find((word) => /["%^]/.test(word));
      if (unsafe) throw new UserError(`cannot name ${unsafe} in a hook: cmd rewrites ", % and ^. Use another path.`);
      return shellLine(words, 'win32');
    },
    split: (text) => [...text.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word),
  },
  sh: { before: '', after: ' 2>/dev/null || true', join: (words) => join([...words]), split },
};

export function hookLine(words: readonly string[], shell: Shell): string {
  const { before, after, join } = DIALECTS[shell];
  return before + join(words) + after;
}

/**
 * The reverse of `hookLine`, also for a line without the guard. A line that does not split, or that chains commands, is
 * the person's own work: it has no words, and so is never taken for ours.
 */
export function splitHookLine(line: string): string[] {
  const { before, after, split } = Object.values(DIALECTS).find(({ before }) => line.startsWith(before)) ?? DIALECTS.sh;
  const command = line.slice(before.length, line.endsWith(after) ? -after.length : undefined);
  if (/[;&|\n]/.test(command.replace(/'[^']*'|"[^"]*"|>&/g, ''))) return [];
  try {
    return split(command);
  } catch {
    return [];
  }
}
