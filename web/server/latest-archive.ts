import { statSync } from 'node:fs';
import { Archive } from '../../library/archive/archive.js';
import { isBeingWritten } from '../../library/archive/files.js';
import type { Settings } from '../../library/settings/settings.js';

interface Opened {
  readonly version: string | null;
  archive: Promise<Archive>;
  /** The requests that are reading it. */
  readonly readers: Set<Promise<unknown>>;
  /** An upgraded copy takes seconds to make and is in nobody's way, so it stays open. */
  holdsFile: boolean;
}

const CHECK_EVERY_MS = 1000;
/** Well within the time for which a run tries to replace the file. */
const IDLE_MS = 2000;

/**
 * Keeps the archive open between requests that follow each other closely, and moves on to each file that a run publishes
 * in its place. It lets go when idle, since Windows cannot replace a file that is open.
 */
export class LatestArchive {
  readonly #settings: Settings;
  #opened: Opened | undefined;
  #emptiness: { readonly version: string; readonly isEmpty: Promise<boolean> } | undefined;
  readonly #idle = setTimeout(() => this.#closeIfIdle(), IDLE_MS).unref();

  constructor(settings: Settings) {
    this.#settings = settings;
    // An open file stays on the disk, with all that `forget` has since erased. So it is let go without a request, too.
    setInterval(() => this.#closeIfReplaced(), CHECK_EVERY_MS).unref();
  }

  /** Differs for each file that is published. Null while there is none to be seen. */
  version(): string | null {
    try {
      const { ino, mtimeMs, size } = statSync(this.#settings.db);
      return `${ino}-${mtimeMs}-${size}`;
    } catch {
      return null;
    }
  }

  /** Whether there is no session to show. An archive that cannot be read is not empty: its views tell why. */
  isEmpty(): Promise<boolean> {
    const version = this.version();
    if (version === null) return Promise.resolve(true);
    if (this.#emptiness?.version !== version) {
      const listing = this.use((archive) => archive.list({ limit: 1 }));
      this.#emptiness = { version, isEmpty: listing.then(({ sessions }) => sessions.length === 0).catch(() => false) };
    }
    return this.#emptiness.isEmpty;
  }

  async use<Result>(work: (archive: Archive) => Promise<Result>): Promise<Result> {
    this.#closeIfReplaced();
    this.#opened ??= this.#open();
    const opened = this.#opened;
    const { archive, readers } = opened;
    const reading = archive.then(work);
    readers.add(reading);
    return reading.finally(() => {
      readers.delete(reading);
      // Someone who keeps typing must not hold up a run.
      if (isBeingWritten(this.#settings.db)) this.#closeIfIdle();
      // DuckDB would come to hold the whole archive. The next request waits for the limit to be set.
      if (this.#opened === opened && readers.size === 0) opened.archive = economised(opened.archive);
      this.#idle.refresh();
    });
  }

  #open(): Opened {
    const opened: Opened = {
      version: this.version(),
      archive: Archive.open(this.#settings),
      readers: new Set(),
      holdsFile: true,
    };
    opened.archive.then(
      ({ holdsFile }) => {
        opened.holdsFile = holdsFile;
      },
      // The cause may pass, such as another program's lock, so the next request tries again.
      () => {
        if (this.#opened === opened) this.#opened = undefined;
      },
    );
    return opened;
  }

  #closeIfReplaced(): void {
    if (this.#opened && this.#opened.version !== this.version()) this.#close(this.#opened);
  }

  #closeIfIdle(): void {
    if (this.#opened?.holdsFile && this.#opened.readers.size === 0) this.#close(this.#opened);
  }

  #close({ archive, readers }: Opened): void {
    this.#opened = undefined;
    void Promise.allSettled([archive, ...readers]).then(async ([opening]) => {
      if (opening.status === 'fulfilled') await opening.value.close();
    });
  }
}

/** Settles as `opening` does. Memory that cannot be freed is no reason to fail a request. */
function economised(opening: Promise<Archive>): Promise<Archive> {
  return opening
    .then((archive) => archive.economise())
    .then(
      () => opening,
      () => opening,
    );
}
