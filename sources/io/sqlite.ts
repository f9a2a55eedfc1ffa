// Reads a SQLite database while its program writes to it. SQLite itself must never open the original: a read-only
// open creates a `-shm` file, a plain one folds the `-wal` in, and `immutable=1` misses the rows in the `-wal`.
import { closeSync, constants, copyFileSync, openSync, readSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import { systemCode } from '../../pipeline/errors.js';
import { blameScratch, ScratchError, scratchFolder } from '../../pipeline/paths/scratch-folder.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import type { Fields } from './fields.js';
import { fileState } from './files.js';

/** A larger database is linked to instead of copied. Real ones reach tens of gigabytes. */
const MAX_COPY_BYTES = 128 * 2 ** 20;
/** SQLite changes these bytes whenever it starts to overwrite the `-wal`. */
const WAL_HEADER_BYTES = 32;
const TRIES = 8;

/** SQLite's messages can quote the file, so only these parts of them are passed on. */
const KNOWN_CAUSE =
  /not a database|disk image is malformed|malformed database schema|no such (table|column)|out of memory/;

/** The rows of a statement, one at a time. */
export type Query = (sql: string, ...values: (string | number)[]) => Iterable<Fields>;

interface Snapshot {
  readonly db: sqlite.Database;
  /** The statements that are not running, by their text. Preparing one takes longer than fetching a few rows. */
  readonly prepared: Map<string, sqlite.Statement>;
  /** False once a database that was only linked to has been written to. */
  isIntact(): boolean;
  close(): void;
}

/** Import it on demand, and close it in a `finally`: its private temporary copy can hold credentials. */
export class LiveDatabase {
  readonly path: string;
  readonly #maxCopyBytes: number;
  #snapshot: Snapshot | undefined;

  /** Nothing is opened before the first read. */
  constructor(path: string, maxCopyBytes = MAX_COPY_BYTES) {
    this.path = path;
    this.#maxCopyBytes = maxCopyBytes;
  }

  /**
   * Runs queries that all see the database as it was at one moment. `work` is run again if a write got in its way,
   * so it should be short and change nothing. Undefined, with a problem, if the database cannot be read.
   */
  read<Result>(report: ReadReport, work: (query: Query) => Result): Result | undefined {
    for (let tries = 0; tries < TRIES; tries++) {
      try {
        this.#snapshot ??= takeSnapshot(this.path, this.#maxCopyBytes);
        const result = this.#snapshot && work(queryOn(this.#snapshot, report));
        if (this.#snapshot?.isIntact()) return result;
      } catch (error) {
        // Pages of two different moments look like corruption.
        if (this.#snapshot?.isIntact() ?? true) return void this.#report(error, report);
      }
      this.close();
    }
    report.postpone(this.path, 'database-busy', 'kept changing while it was read');
    return undefined;
  }

  close(): void {
    this.#snapshot?.close();
    this.#snapshot = undefined;
  }

  #report(error: unknown, report: ReadReport): void {
    if (error instanceof sqlite.SQLite3Error) {
      const cause = KNOWN_CAUSE.exec(error.message)?.[0] ?? 'its content is damaged';
      if (cause.startsWith('no such'))
        report.postpone(this.path, 'unknown-version', `is of an unknown version (${cause})`);
      else report.postpone(this.path, 'bad-database', `could not be read as a SQLite database (${cause})`);
    } else if (error instanceof ScratchError) {
      report.postpone(this.path, 'no-temporary-folder', `was not read, since ${error.reason}`);
    } else report.unreadable(this.path, error);
  }
}

export function tableNames(query: Query): Set<unknown> {
  return new Set(Array.from(query("SELECT name FROM sqlite_master WHERE type = 'table'"), ({ name }) => name));
}

function queryOn({ db, prepared }: Snapshot, report: ReadReport): Query {
  return function* (sql, ...values) {
    const statement = prepared.get(sql) ?? db.prepare(sql);
    prepared.delete(sql);
    try {
      for (const row of statement.iterate(values)) {
        report.checkHeap();
        yield row;
      }
      if (!prepared.has(sql)) prepared.set(sql, statement);
    } finally {
      // One that failed cannot be run again.
      if (prepared.get(sql) !== statement) statement.finalize();
    }
  };
}

/** Undefined if the files changed in a way that spoils the copy. Such a copy can give wrong rows without an error. */
function takeSnapshot(path: string, maxCopyBytes: number): Snapshot | undefined {
  const { folder, remove } = scratchFolder();
  let db: sqlite.Database | undefined;
  const prepared = new Map<string, sqlite.Statement>();
  const close = (): void => {
    try {
      for (const statement of prepared.values()) statement.finalize();
      db?.close();
    } finally {
      remove();
    }
  };
  let snapshot: Snapshot | undefined;
  const { state } = fileState(path);
  const isUnwritten = (): boolean => fileState(path).state === state;
  try {
    const copy = join(folder, 'store.db');
    const header = walHeader(path);
    const linked = statSync(path).size > maxCopyBytes && link(path, copy);
    if (!linked) copyFileSync(path, copy, constants.COPYFILE_FICLONE);
    // The `-wal` comes second, so that it has every page that was moved into the database during the copy.
    if (header) ifPresent(() => copyFileSync(`${path}-wal`, `${copy}-wal`, constants.COPYFILE_FICLONE));
    if (walHeader(path) !== header || !(header || isUnwritten())) return undefined;
    db = new sqlite.Database(copy, { readOnly: true });
    // This build has no shared memory, and reads a `-wal` only in this mode. Sorting must not spill to a file.
    db.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA temp_store = MEMORY');
    // The first query opens both files. They stay readable without their names, so not even a power cut leaves them behind.
    db.get('SELECT 1 FROM sqlite_master');
    if (process.platform !== 'win32') remove();
    snapshot = { db, prepared, isIntact: () => !linked || isUnwritten(), close };
    return snapshot;
  } catch (error) {
    const cause = blameScratch(error);
    if (cause instanceof ScratchError || isUnwritten()) throw cause;
    return undefined;
  } finally {
    if (!snapshot) close();
  }
}

/** This build of SQLite does not resolve the link, so its lock stays in our folder. Windows may refuse to make one. */
function link(target: string, path: string): boolean {
  try {
    symlinkSync(target, path);
    return true;
  } catch {
    return false;
  }
}

/** Empty if there is no `-wal`, or nothing in it. */
function walHeader(database: string): string {
  const file = fileState(`${database}-wal`).exists ? ifPresent(() => openSync(`${database}-wal`, 'r')) : undefined;
  if (file === undefined) return '';
  try {
    const bytes = Buffer.alloc(WAL_HEADER_BYTES);
    return bytes.toString('hex', 0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}

/** The `-wal` goes when the last program closes the database. */
function ifPresent<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch (error) {
    if (systemCode(error) !== 'ENOENT') throw error;
    return undefined;
  }
}
