/** A run of whole lines, without the line break after the last. */
export interface Block {
  readonly from: number;
  readonly to: number;
}

/** The line ending that a text already uses, so that added lines match it. */
export function lineEndingOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? '\n';
}

/** The number of the line that holds an offset, from 1. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

/** Adds lines at the end, after a blank one. They end as the text did, so `withoutBlock` gives back the same bytes. */
export function withBlock(text: string, lines: string): string {
  const eol = lineEndingOf(text);
  const block = lines.replaceAll('\n', eol);
  if (text === '') return block + eol;
  return text.endsWith('\n') ? text + eol + block + eol : text + eol + eol + block;
}

/** Removes a block and the blank line that set it apart. */
export function withoutBlock(text: string, { from, to }: Block): string {
  const before = text.slice(0, from);
  if (to === text.length) return before.replace(/(?:\r?\n){1,2}$/, '');
  const after = text.slice(to).replace(/^\r?\n/, '');
  return (/^(?:\r?\n|$)/.test(after) ? before.replace(/(?<=\n)\r?\n$/, '') : before) + after;
}
