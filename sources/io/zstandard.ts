import { Decompress } from 'fzstd';
import { TooLargeError } from '../../pipeline/memory.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { readChunks } from './chunks.js';
import { FREELY_UNPACKED_BYTES, limitText, MAX_EXPANSION, MAX_WINDOW_BYTES } from './limits.js';

/** All that a piece unpacks to is held at once, and that can be 32,000 times its size. */
const PIECE_BYTES = 4096;

/** The unpacked bytes of a Zstandard file. One that is cut, damaged or past a limit is reported, and gives what came before. */
export function* readZstandard(path: string, report: ReadReport): Iterable<Buffer> {
  const blocks: Buffer[] = [];
  let [packed, unpacked] = [0, 0];
  const isSuspect = (): boolean => unpacked > MAX_EXPANSION * packed;
  const unpacker: Decompress = new Decompress((block) => {
    unpacked += block.length;
    if (windowOf(unpacker) > MAX_WINDOW_BYTES)
      throw new TooLargeError(`its window is larger than the limit of ${limitText(MAX_WINDOW_BYTES)}`);
    if (unpacked > FREELY_UNPACKED_BYTES && isSuspect())
      throw new TooLargeError(`it unpacks to more than the limit of ${MAX_EXPANSION} times its size`);
    blocks.push(Buffer.from(block));
  });
  const unpack = (piece: Uint8Array, last: boolean): boolean => {
    try {
      packed += piece.length;
      unpacker.push(piece, last);
      return true;
    } catch (error) {
      if (error instanceof TooLargeError) {
        report.damage(path, null, 'zstd-too-large', error.message);
        blocks.length = 0;
      } else report.damage(path, null, 'bad-zstd', 'not a whole Zstandard file');
      return false;
    }
  };
  for (const piece of readChunks(path, PIECE_BYTES)) {
    // A copy, because the library keeps a piece until its block is complete.
    const sound = unpack(new Uint8Array(piece), false);
    // Parsing takes far longer than unpacking, so it waits while the file is on its way to the limit.
    if (!sound || !isSuspect()) yield* blocks.splice(0);
    if (!sound) return;
  }
  unpack(new Uint8Array(), true);
  yield* blocks;
}

/** The library moves the frame's whole window for each block, and tells its size only in its private state. */
function windowOf(unpacker: Decompress): number {
  return (unpacker as unknown as { s: { e?: number } }).s.e ?? 0;
}
