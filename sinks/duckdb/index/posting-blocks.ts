// A block is a run of records in key order. A record is a key in UTF-8, then the gaps between its positions as varints,
// each of the two after its length in two bytes. A long list goes on in the next block, under the same key.

/** DuckDB reads 2,048 rows at a time, so the size of a block sets the cost of a look-up. */
const BLOCK_BYTES = 512;
const RECORD_POSITIONS = 1024;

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
  #bytes = Buffer.alloc(1 << 16);
  #at = 0;
  #blockStart = 0;

  add(key: string, positions: Uint32Array, from: number, to: number): void {
    for (let start = from; start < to; start += RECORD_POSITIONS) {
      this.#record(key, positions, start, Math.min(to, start + RECORD_POSITIONS));
    }
  }

  finish(): Blocks {
    if (this.#at > this.#blockStart) this.#ends.push(this.#at);
    const bytes = new Uint8Array(this.#bytes.subarray(0, this.#at));
    return { firstKeys: this.#firstKeys, lastKeys: this.#lastKeys, ends: this.#ends, bytes };
  }

  #record(key: string, positions: Uint32Array, from: number, to: number): void {
    const most = 4 + 3 * key.length + 5 * (to - from);
    if (this.#at + most > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], 2 * this.#bytes.length + most);
    const bytes = this.#bytes;
    if (this.#at === this.#blockStart) this.#firstKeys.push(key);
    this.#lastKeys[this.#ends.length] = key;

    let at = this.#at + 2;
    at += bytes.write(key, at);
    bytes.writeUInt16LE(at - this.#at - 2, this.#at);
    const sizeAt = at;
    at += 2;
    for (let n = from, previous = 0; n < to; n++) {
      let gap = (positions[n] as number) - previous;
      previous += gap;
      for (; gap > 127; gap >>>= 7) bytes[at++] = gap | 128;
      bytes[at++] = gap;
    }
    bytes.writeUInt16LE(at - sizeAt - 2, sizeAt);
    this.#at = at;
    if (at - this.#blockStart < BLOCK_BYTES) return;
    this.#ends.push(at);
    this.#blockStart = at;
  }
}

/** Calls `visit` with each key of a block and its packed positions. */
export function readBlock(block: Uint8Array, visit: (key: string, packed: Uint8Array) => void): void {
  const bytes = Buffer.from(block.buffer, block.byteOffset, block.length);
  for (let at = 0; at < bytes.length; ) {
    const keyEnd = at + 2 + bytes.readUInt16LE(at);
    const end = keyEnd + 2 + bytes.readUInt16LE(keyEnd);
    visit(bytes.toString('utf8', at + 2, keyEnd), block.subarray(keyEnd + 2, end));
    at = end;
  }
}

/** Writes `offset + position * scale` for each position into `target` from `at`, and returns where that ended. */
export function unpack(packed: Uint8Array, target: Float64Array, at: number, scale: number, offset: number): number {
  let next = at;
  for (let n = 0, position = 0, shift = 0; n < packed.length; n++) {
    const byte = packed[n] as number;
    position += (byte & 127) << shift;
    shift = byte < 128 ? 0 : shift + 7;
    if (byte < 128) target[next++] = offset + position * scale;
  }
  return next;
}
