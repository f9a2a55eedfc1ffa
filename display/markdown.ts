import { safeLine, safeText } from '../pipeline/text/safe-text.js';

// Stored text in Markdown. It never ends its own block, and never becomes HTML, a link or an image.

/** One line that renders as it reads. */
export function plain(text: string): string {
  return safeLine(text).replace(/[\\`*_[\]<>&#|~]/g, '\\$&');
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
  const blocks: string[][] = [];
  const lines = safeText(text).trimEnd().split('\n');
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as string;
    const [, margin = '', fence, language = ''] = /^( *)(`{3,}(?!.*`)|~{3,}) *([\w+#-]*)/.exec(line) ?? [];
    if (fence === undefined) {
      blocks.push([inert(line)]);
      continue;
    }
    const code: string[] = [];
    while (++at < lines.length && !closes(fence, lines[at] as string)) {
      code.push((lines[at] as string).replace(/^ +/, (spaces) => spaces.slice(margin.length)));
    }
    // Fenced anew, so that a renderer cannot disagree on where the code ends.
    blocks.push(fenced(code.join('\n'), language));
  }
  return blocks.flat().map((line) => (line ? `> ${line}` : '>'));
}

function closes(fence: string, line: string): boolean {
  return line.trim().startsWith(fence) && /^(?:`+|~+)$/.test(line.trim());
}

/** An escape; a code span that no table cell or bare link can split; or a character that could open something. */
const INLINE = /\\[!-~]|(?<=(?:^|\s)[(*]{0,3})`(?:[^`|]{1,500}|[^`<[]{1,500})`(?!`)|[`<[]|~(?=~~)/g;

function inert(line: string): string {
  return line.replace(INLINE, (found) => (found.length > 1 ? found : `\\${found}`));
}
