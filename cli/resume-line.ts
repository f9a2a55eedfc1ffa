import { quote } from 'shlex';
import { safeText } from '../pipeline/safe-text.js';

/** The line that reopens a Junie session: for a POSIX shell, or on Windows for PowerShell 7. */
export function resumeLine(folder: string | null, nativeId: string, platform: NodeJS.Platform): string {
  const [cd, word] = platform === 'win32' ? ['cd -LiteralPath', powerShellWord] : ['cd', posixWord];
  // Neither may read as a flag.
  const junie = `junie --session-id${nativeId.startsWith('-') ? '=' : ' '}${word(nativeId)} --resume`;
  return folder === null ? junie : `${cd} ${word(folder.replace(/^-/, './-'))} && ${junie}`;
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
