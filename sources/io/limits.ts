// Each is far above real use: the longest known lines have several MB, the largest workspace file 4 MB.

export const MAX_LINE_BYTES = 64 * 2 ** 20;
export const MAX_XML_BYTES = 64 * 2 ** 20;
/** Of JSON values and of XML elements. */
export const MAX_DEPTH = 256;
/** A compressed file may unpack to this much, or else to `MAX_EXPANSION` times its size. */
export const FREELY_UNPACKED_BYTES = 256 * 2 ** 20;
export const MAX_EXPANSION = 1000;
/** The Zstandard program itself asks for a flag before it unpacks a file with a larger window. */
export const MAX_WINDOW_BYTES = 128 * 2 ** 20;

export function limitText(bytes: number): string {
  return bytes < 2 ** 20 ? `${bytes} bytes` : `${bytes / 2 ** 20} MiB`;
}
