/** At most `most` UTF-16 units, of which the last is `…` if the text was longer. No character is cut in half. */
export function withEllipsis(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/\p{Surrogate}$/u, '')}…`;
}
