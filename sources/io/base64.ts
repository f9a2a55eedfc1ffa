/** What stands before an image or another binary file: its key, or the start of its `data:` URL. */
const KEYS = ['"data":"', '"base64":"', ';base64,'];
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const SPACE = 0x20;
const LEAST_BYTES = 16 * 1024;

/**
 * Empties the long base64 strings in a line of JSON, or in the start of one. If the last string is still open,
 * what follows can be appended to the result.
 */
export function withoutBase64(json: Buffer): Buffer {
  return KEYS.reduce(withoutValuesOf, json);
}

function withoutValuesOf(json: Buffer, key: string): Buffer {
  const kept: Buffer[] = [];
  let from = 0;
  for (let at = json.indexOf(key); at >= 0; ) {
    const start = at + key.length;
    const quote = json.indexOf(QUOTE, start);
    const value = json.subarray(start, quote < 0 ? json.length : quote);
    if (value.length >= LEAST_BYTES && !value.includes(BACKSLASH) && !value.includes(SPACE)) {
      kept.push(json.subarray(from, start));
      from = start + value.length;
    }
    at = json.indexOf(key, start + value.length);
  }
  return from === 0 ? json : Buffer.concat([...kept, json.subarray(from)]);
}
