import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  unlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { systemCode } from '../../pipeline/errors.js';

/** Says that a session is live, and where. It serves the payloads that name no session. */
export interface Stamp {
  readonly sessionId: string;
  readonly project: string;
}

const DAY = 86_400_000;
/** An agent calls no hook when it is killed, so a session that has been quiet this long has ended. */
const STAMP_LIFE = DAY;
/** A session that is resumed still holds what it was told. */
const MEMORY_LIFE = 30 * DAY;
const STAMP = 'stamp.json';
const MARK = /^[\da-f]+$/;

/** Where a session began, which session a sub-agent works for, and how far its log was read. */
type Fact = 'folder' | 'session' | 'bookmark';

/** The one mark that ends with the stamp: a session that is taken up later is due a new digest. */
export const DIGEST = 'digest';

/**
 * What the hooks remember of one session: a folder with its stamp, and an empty file for each thing it was told.
 * Hooks run side by side, and creating a file is a claim that only one of them can win. No history is kept here.
 */
export class SessionMemory {
  readonly #folder: string;

  constructor(store: string, session: string) {
    this.#folder = join(store, nameOf(session));
  }

  stamp(stamp: Stamp): void {
    const path = join(this.#folder, STAMP);
    if (ageOf(path) > STAMP_LIFE) this.end();
    const text = JSON.stringify(stamp);
    // While a file is rewritten, another hook would find it empty.
    if (this.read(STAMP) === text) for (const at of [path, this.#folder]) utimesSync(at, new Date(), new Date());
    else this.#create(STAMP, text, 'w');
  }

  end(): void {
    for (const name of [STAMP, nameOf(DIGEST)]) rmSync(join(this.#folder, name), { force: true });
  }

  /** A compaction takes what was told out of the context. The digest is not worth its room a second time. */
  forget(...kept: string[]): void {
    const keep = new Set([DIGEST, ...kept].map((mark) => nameOf(mark)));
    for (const path of foldersIn(this.#folder))
      if (MARK.test(basename(path)) && !keep.has(basename(path))) rmSync(path, { force: true });
  }

  /** Takes a mark away. Of hooks that run side by side, only one is told that it was there. */
  release(mark: string): boolean {
    return this.#remove(nameOf(mark));
  }

  read(fact: Fact | typeof STAMP): string | null {
    const path = join(this.#folder, fact);
    return (existsSync(path) && readFileSync(path, 'utf8')) || null;
  }

  write(fact: Fact, value: string): void {
    // ext4 flushes a file that is rewritten in place, which takes milliseconds.
    this.#remove(fact);
    this.#create(fact, value, 'w');
  }

  has(mark: string): boolean {
    return existsSync(join(this.#folder, nameOf(mark)));
  }

  /** False if the mark was there already. */
  claim(mark: string): boolean {
    try {
      this.#create(nameOf(mark), '', 'wx');
      return true;
    } catch (error) {
      if (systemCode(error) === 'EEXIST' && this.has(mark)) return false;
      throw error;
    }
  }

  #remove(name: string): boolean {
    try {
      unlinkSync(join(this.#folder, name));
      return true;
    } catch (error) {
      if (systemCode(error) === 'ENOENT') return false;
      throw error;
    }
  }

  #create(name: string, content: string, flag: string): void {
    const path = join(this.#folder, name);
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    writeFileSync(path, content, { flag, mode: 0o600 });
  }
}

export function liveStamps(store: string): Stamp[] {
  return foldersIn(store).flatMap((folder): Stamp[] => {
    const path = join(folder, STAMP);
    try {
      return ageOf(path) > STAMP_LIFE || !existsSync(path) ? [] : [JSON.parse(readFileSync(path, 'utf8'))];
    } catch {
      // Its session ended just now, or a crash cut the file.
      return [];
    }
  });
}

export function removeExpired(store: string): void {
  for (const folder of foldersIn(store))
    if (ageOf(folder) > MEMORY_LIFE) rmSync(folder, { recursive: true, force: true });
}

function foldersIn(store: string): string[] {
  return existsSync(store) ? readdirSync(store).map((name) => join(store, name)) : [];
}

/** Zero for a file that is not there. */
function ageOf(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? Date.now() - stats.mtimeMs : 0;
}

/** A file name for any text, by 64-bit FNV-1a. Node's own hashes take longer to load than the rest of a hook. */
function nameOf(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16);
}
