import MarkdownIt from 'markdown-it';

export interface FoundCode {
  readonly language: string | null;
  /** As it was written, less the indentation or quote marks of the list or quote that holds it. */
  readonly code: string;
  /** The lines of the text that it takes, its fences included: the first, and the one after the last. */
  readonly lines: readonly [number, number];
}

const parser = new MarkdownIt({ html: false }).disable('inline');

/** The numbers, from 0, of the lines that belong to a code block. */
export function codeLines(markdown: string): Set<number> {
  const numbers = new Set<number>();
  for (const { lines } of codeBlocksOf(markdown)) for (let n = lines[0]; n < lines[1]; n++) numbers.add(n);
  return numbers;
}

/** The fenced and indented code blocks of a Markdown text. */
export function codeBlocksOf(markdown: string): FoundCode[] {
  // The parser turns every line ending into LF, so each is put back.
  const endings = markdown.match(/\r\n?|\n/g) ?? [];
  return parser.parse(markdown, {}).flatMap(({ type, map, info, content }) => {
    if ((type !== 'fence' && type !== 'code_block') || map === null || content === '') return [];
    let line = type === 'fence' ? map[0] + 1 : map[0];
    const code = content.replace(/\n/g, () => endings[line++] ?? '\n');
    return { language: /\S+/.exec(info)?.[0] ?? null, code, lines: map };
  });
}
