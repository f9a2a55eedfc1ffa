import { safeLine, safeText } from '../pipeline/text/safe-text.js';
import { codeBlocksOf } from './code-blocks.js';

// Stored text in Markdown. It never ends its own block, and never becomes HTML, a link or an image.

/** One line that renders as it reads. */
export function plain(text: string): string {
  // A tilde that starts a word cannot end a strikethrough, so `~/src` stays readable.
  return safeLine(text).replace(/[\\`*_[\]<>&#|]|(?<=\S)~|~(?=~)/g, '\\$&');
}

/** One line of code, inside a line of prose. */
export function codeSpan(text: string): string {
  const line = safeLine(text);
  const ticks = '`'.repeat(longestTicks(line) + 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : ticks + line + ticks;
}

function longestTicks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
}

export function fenced(text: string, language = 'text'): string[] {
  const body = safeText(text).trimEnd();
  const fence = '`'.repeat(Math.max(3, longestTicks(body) + 1));
  return [fence + language, ...body.split('\n'), fence];
}

/** Text that was written as Markdown. It keeps its lists, emphasis and code, inside a quote that ends whatever it leaves open. */
export function quoted(text: string): string[] {
  const markdown = safeText(text).trimEnd();
  const lines = markdown.split('\n');
  const blocks: string[][] = [];
  let reached = 0;
  for (const { code, language, lines: range } of codeBlocksOf(markdown)) {
    // Fenced anew, so that a renderer cannot disagree on where the code ends.
    blocks.push(lines.slice(reached, range[0]).map(inert), fenced(code, language?.match(/^[\w+#-]+/)?.[0] ?? ''));
    reached = range[1];
  }
  return [...blocks.flat(), ...lines.slice(reached).map(inert)].map((line) => (line ? `> ${line}` : '>'));
}

/** An escape; a code span that no table cell or bare link can split; or a character that could open something. */
const INLINE = /\\[!-~]|(?<=(?:^|\s)[(*]{0,3})`(?:[^`|]{1,500}|[^`<[]{1,500})`(?!`)|[`<[]|~(?=~~)/g;

function inert(line: string): string {
  return line.replace(INLINE, (found) => (found.length > 1 ? found : `\\${found}`));
}
