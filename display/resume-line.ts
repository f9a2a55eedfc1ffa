import { quote } from 'shlex';
import { safeText } from '../pipeline/text/safe-text.js';
import type { CommandLine } from '../sources/source.js';

/** A flag, which no shell changes. */
const PLAIN = /^--?[a-z][a-z-]*$/;

/** The line that runs a command in a folder: for a POSIX shell, or on Windows for PowerShell 7. */
export function resumeLine(
  folder: string | null,
  { words, variables = {} }: CommandLine,
  platform: NodeJS.Platform,
): string {
  const windows = platform === 'win32';
  const word = windows ? powerShellWord : posixWord;
  const command = words.map((text, n) => (n === 0 || PLAIN.test(text) ? text : word(text))).join(' ');
  const settings = Object.entries(variables)
    .map(([name, value]) => (windows ? `$env:${name} = ${word(value)}; ` : `${name}=${word(value)} `))
    .join('');
  // The folder must not read as a flag.
  const cd = folder === null ? '' : `${windows ? 'cd -LiteralPath' : 'cd'} ${word(folder.replace(/^-/, './-'))} && `;
  return windows ? settings + cd + command : cd + settings + command;
}

function isPrintable(character: string): boolean {
  return character !== '\t' && safeText(character) === character;
}

/** Quotes would keep a control character from the shell but not from the terminal, so `printf` makes it. */
function posixWord(text: string): string {
  const pieces = text.match(/[\p{Cc}\p{Cf}]|[^\p{Cc}\p{Cf}]+/gu) ?? [''];
  const octal = (piece: string): string => [...Buffer.from(piece)].map((byte) => `\\${byte.toString(8)}`).join('');
  return pieces.map((piece) => (isPrintable(piece) ? quote(piece) : `"$(printf '${octal(piece)}')"`)).join('');
}

function powerShellWord(text: string): string {
  const escaped = [...text].map((character) => {
    if (character === '\n' || !isPrintable(character)) return `\`u{${character.charCodeAt(0).toString(16)}}`;
    // PowerShell also ends a string at a typographic quote.
    return /[`$"“”„]/.test(character) ? `\`${character}` : character;
  });
  return `"${escaped.join('')}"`;
}
