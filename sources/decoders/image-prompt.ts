/** Images are not archived. A message of nothing else still starts a turn, so it needs a text. */
export function orImageNote(text: string, hasImage: boolean): string {
  return hasImage && text.trim() === '' ? '[image]' : text;
}

/** For a store that tells an attachment's type only by its file's name. */
export function isImageFile(name: unknown): boolean {
  return typeof name === 'string' && /\.(?:png|jpe?g|gif|webp|bmp|heic)$/i.test(name);
}
