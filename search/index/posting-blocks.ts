// A block is a run of records in key order, all in varints. A record is: how many UTF-16 units its key shares with the
// one before, the count and the codes of the rest, the count of its positions, and the gaps between them.

/** DuckDB keeps a value of 4 KiB or more out of line, and reads it only for a row that is wanted. Smaller ones it reads 2,048 at a time. */
const BLOCK_BYTES = 4096;

export interface Blocks {
  readonly firstKeys: string[];
  readonly lastKeys: string[];
  /** Where each block ends in `bytes`. */
  readonly ends: number[];
  readonly bytes: Uint8Array<ArrayBuffer>;
}

/** Takes posting lists in key order. */
export class BlockWriter {
  readonly #firstKeys: string[] = [];
  readonly #lastKeys: string[] = [];
  readonly #ends: number[] = [];
  #bytes: Buffer<ArrayBuffer>;
  #at = 0;
  #blockStart = 0;

  constructor(expectedBytes = 0) {
    this.#bytes = Buffer.alloc(expectedBytes + (1 << 16));
  }

  add(key: string, positions: Uint32Array, from: number, to: number): void {
    const most = 9 + 3 * key.length + 5 * (to - from);
    if (this.#at + most > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], 2 * this.#bytes.length + most);
    const bytes = this.#bytes;
    if (this.#at === this.#blockStart) this.#firstKeys.push(key);
    const previous = this.#lastKeys[this.#ends.length] ?? '';
    this.#lastKeys[this.#ends.length] = key;

    let shared = 0;
    while (shared < previous.length && key.charCodeAt(shared) === previous.charCodeAt(shared)) shared++;
    let at = putVarint(bytes, putVarint(bytes, this.#at, shared), key.length - shared);
    for (let n = shared; n < key.length; n++) at = putVarint(bytes, at, key.charCodeAt(n));
    at = putVarint(bytes, at, to - from);
    for (let n = from, last = 0; n < to; last = positions[n++] as number) {
      at = putVarint(bytes, at, (positions[n] as number) - last);
    }
    this.#at = at;
    if (at - this.#blockStart < BLOCK_BYTES) return;
    this.#ends.push(at);
    this.#blockStart = at;
  }

  finish(): Blocks {
    if (this.#at > this.#blockStart) this.#ends.push(this.#at);
    const bytes = new Uint8Array(this.#bytes.buffer, this.#bytes.byteOffset, this.#at);
    return { firstKeys: this.#firstKeys, lastKeys: this.#lastKeys, ends: this.#ends, bytes };
  }
}

function putVarint(bytes: Uint8Array, from: number, value: number): number {
  let at = from;
  let rest = value;
  for (; rest > 127; rest >>>= 7) bytes[at++] = rest | 128;
  bytes[at] = rest;
  return at + 1;
}

/** Judges a key by its UTF-16 units, which is cheaper than making a string. Units of an earlier key may follow it. */
export type KeyTest = (key: readonly number[]) => boolean;

/** Calls `visit` with each record of a block that is `wanted`. `gaps` are its positions, still packed. */
export function readBlock(
  block: Uint8Array,
  visit: (key: string, count: number, gaps: Uint8Array) => void,
  wanted: KeyTest = () => true,
): void {
  let at = 0;
  const next = (): number => {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = block[at++] ?? 0;
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
  };
  for (const key: number[] = []; at < block.length; ) {
    let length = next();
    for (let rest = next(); rest > 0; rest--) key[length++] = next();
    const count = next();
    const start = at;
    // A record this long fills its block, so its end is known without reading it.
    if (count >= BLOCK_BYTES) at = block.length;
    else for (let rest = count; rest > 0; at++) if (!((block[at] as number) & 128)) rest--;
    if (wanted(key)) visit(String.fromCharCode(...key.slice(0, length)), count, block.subarray(start, at));
  }
}

/** Writes the positions of a record into `target` from `at`, each raised by `base`. */
export function unpack(gaps: Uint8Array, base: number, target: Int32Array, at: number): void {
  for (let n = 0, next = at, position = base, shift = 0; n < gaps.length; n++) {
    const byte = gaps[n] as number;
    position += (byte & 127) << shift;
    shift = byte < 128 ? 0 : shift + 7;
    if (byte < 128) target[next++] = position;
  }
}
