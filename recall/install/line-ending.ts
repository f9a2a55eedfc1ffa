/** The line ending that a text already uses, so that added lines match it. */
export function lineEndingOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? '\n';
}
