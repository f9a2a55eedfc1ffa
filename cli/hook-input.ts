import { fstatSync, readSync } from 'node:fs';

const CHUNK_BYTES = 2 ** 16;

interface PipeBinding {
  readonly Pipe: new (type: number) => { open(fd: number): number };
  readonly constants: { readonly SOCKET: number };
}

/**
 * A hook's stdin. Node's streams take a fifth as long to load as Node itself, so what is there already is read without
 * them, and is nearly always the whole payload. All waiting is left to the stream, which can be given up on: a read
 * that blocks, even in the thread pool, keeps the process from ending.
 */
export async function* hookInput(): AsyncIterable<Buffer> {
  const stats = fstatSync(0);
  if (stats.isCharacterDevice()) return;
  if (stats.isFile() || unblock()) yield firstChunk();
  yield* process.stdin;
}

/** Opening a pipe's handle makes reads return at once, as `process.stdin` does. Node has no public call for just that. */
function unblock(): boolean {
  if (process.platform === 'win32') return false;
  try {
    const { Pipe, constants } = (process as unknown as { binding(name: string): PipeBinding }).binding('pipe_wrap');
    return new Pipe(constants.SOCKET).open(0) === 0;
  } catch {
    return false;
  }
}

function firstChunk(): Buffer {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  try {
    return buffer.subarray(0, readSync(0, buffer));
  } catch {
    // Nothing is written yet.
    return Buffer.alloc(0);
  }
}
