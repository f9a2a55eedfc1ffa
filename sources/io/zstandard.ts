import { Decompress } from 'fzstd';
import type { ReadReport } from '../../pipeline/read-report.js';
import { readChunks } from './chunks.js';

/** All that a piece unpacks to is held at once, and that can be 32,000 times its size. */
const PIECE_BYTES = 4096;

/** The unpacked bytes of a Zstandard file. One that is cut or damaged is reported, and gives what came before. */
export function* readZstandard(path: string, report: ReadReport): Iterable<Buffer> {
  const blocks: Buffer[] = [];
  const unpacker = new Decompress((block) => blocks.push(Buffer.from(block)));
  const unpack = (piece: Uint8Array, last: boolean): boolean => {
    try {
      unpacker.push(piece, last);
      return true;
    } catch {
      report.damage(path, null, 'bad-zstd', 'not a whole Zstandard file');
      return false;
    }
  };
  for (const piece of readChunks(path, PIECE_BYTES)) {
    // A copy, because the library keeps a piece until its block is complete.
    const sound = unpack(new Uint8Array(piece), false);
    yield* blocks.splice(0);
    if (!sound) return;
  }
  unpack(new Uint8Array(), true);
  yield* blocks;
}
