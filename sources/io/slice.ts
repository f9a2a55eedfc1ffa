import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

/** The first `bytes` of a file, or the last when they are negative. */
export function readSlice(path: string, bytes: number): Buffer {
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    const buffer = Buffer.allocUnsafe(Math.min(size, Math.abs(bytes)));
    return buffer.subarray(0, readSync(file, buffer, 0, buffer.length, bytes < 0 ? size - buffer.length : 0));
  } finally {
    closeSync(file);
  }
}
