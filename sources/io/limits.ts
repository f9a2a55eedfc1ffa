// Each is far above real use: the longest known lines have several MB, the largest workspace file 4 MB.

export const MAX_LINE_BYTES = 64 * 2 ** 20;
export const MAX_XML_BYTES = 64 * 2 ** 20;
/** Of JSON values and of XML elements. */
export const MAX_DEPTH = 256;

export function limitText(bytes: number): string {
  return bytes < 2 ** 20 ? `${bytes} bytes` : `${bytes / 2 ** 20} MiB`;
}
