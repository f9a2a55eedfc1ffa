/** Images are not archived. A message of nothing else still starts a turn, so it needs a text. */
export function orImageNote(text: string, hasImage: boolean): string {
  return hasImage && text.trim() === '' ? '[image]' : text;
}
