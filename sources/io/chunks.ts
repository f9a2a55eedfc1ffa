import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { watchHeap } from '../../pipeline/memory.js';

const CHUNK_BYTES = 4 * 2 ** 20;

/** Reading into one buffer again and again spares the collector a copy of the whole store. */
let spare: Buffer | undefined;

/**
 * A file's bytes. A chunk is valid only until the next one is asked for. It throws if what is made of them fills the heap.
 *
 * It stops at the size that the file had when opened, so a log that grows as fast as we read still ends.
 * Reads are synchronous: most logs fit one chunk, and the trips to the thread pool cost more than the read.
 */
export function* readChunks(path: string, chunkBytes: number = CHUNK_BYTES): Iterable<Buffer> {
  const file = openSync(path, 'r');
  const buffer = spare ?? Buffer.allocUnsafe(CHUNK_BYTES);
  spare = undefined;
  const checkHeap = watchHeap();
  try {
    for (let left = fstatSync(file).size; left > 0; ) {
      const length = readSync(file, buffer, 0, chunkBytes, null);
      if (length === 0) return;
      left -= length;
      yield buffer.subarray(0, length);
      if (left > 0) checkHeap();
    }
  } finally {
    spare = buffer;
    closeSync(file);
  }
}
