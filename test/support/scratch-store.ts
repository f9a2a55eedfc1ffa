import {
  closeSync,
  constants,
  ftruncateSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  realpathSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import type { Reader } from '../../pipeline/ports.js';
import { MemoryArchive } from './memory-archive.js';

export type Files = Readonly<Record<string, string | Buffer>>;

export const HOME = '/home/dev';
/** The modified time of every file, since a reader may use it where a log has no times. */
export const WRITTEN_AT = Date.UTC(2026, 9, 1);

/** A store's root in a temporary folder, which goes when the test ends. */
export class ScratchStore {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'deja-store-')));
  readonly #source: Reader;

  constructor(source: Reader) {
    this.#source = source;
    vi.stubEnv('HOME', HOME);
    vi.stubEnv('USERPROFILE', HOME);
    onTestFinished(() => {
      vi.unstubAllEnvs();
      rmSync(this.root, { recursive: true, force: true });
    });
  }

  path(name: string): string {
    return join(this.root, name);
  }

  write(files: Files): void {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      overwrite(this.path(name), content);
      utimesSync(this.path(name), WRITTEN_AT / 1000, WRITTEN_AT / 1000);
    }
  }

  /** Writes these files and reads the whole store: two writes can fall within one tick of the file system's clock. */
  async load(files: Files, archive = new MemoryArchive()): Promise<MemoryArchive> {
    this.write(files);
    await archive.run(this.#source, [this.root], { full: true });
    return archive;
  }
}

/** Ext4 flushes a file that is emptied and written again, which takes ten times as long as the writing. */
function overwrite(path: string, content: string | Buffer): void {
  const file = openSync(path, constants.O_WRONLY | constants.O_CREAT);
  writeFileSync(file, content);
  ftruncateSync(file, Buffer.byteLength(content));
  closeSync(file);
}

/** Loads each state of a store in turn into one archive. */
export async function loadStates(source: Reader, ...states: readonly Files[]): Promise<MemoryArchive> {
  const store = new ScratchStore(source);
  const archive = new MemoryArchive();
  for (const files of states) await store.load(files, archive);
  return archive;
}
