import { accessSync, constants, statSync } from 'node:fs';
import { messageOf, systemCode, UserError } from '../../../pipeline/errors.js';
import { Database } from '../engine.js';
import { isDuckDbError } from '../errors.js';
import { type Meta, notAnArchive, readMeta } from '../schema/meta.js';
import { Refusal } from './refusal.js';

/** An archive, open for reading. It stays as it was opened, even when a run publishes a newer one. */
export interface Published {
  readonly path: string;
  readonly db: Database;
  readonly meta: Meta;
  /** What is open is an upgraded copy of the file at `path`. */
  readonly isCopy?: true;
  close(): void;
}

export interface ReadOptions {
  /** Lets SQL read and write other files. Read-only mode alone does not stop that. */
  readonly fileAccess?: boolean;
}

// The first setting alone still lets COPY write over the archive and its log. No later statement can undo either.
const NO_FILE_ACCESS = `SET enable_external_access = false; SET disabled_filesystems = 'LocalFileSystem'`;

/** Opens the file as it is, whichever earlier release wrote it. Null when there is none. */
export async function openPublished(path: string, options: ReadOptions = {}): Promise<Published | null> {
  const file = statSync(path, { throwIfNoEntry: false });
  if (!file) return null;
  if (!file.isFile()) throw notAnArchive(path);
  const db = await openReadOnly(path);
  try {
    if (!options.fileAccess) await db.script(NO_FILE_ACCESS);
    return { path, db, meta: await readMeta(db, path), close: () => db.close() };
  } catch (error) {
    db.close();
    throw error instanceof UserError ? error : cannotOpen(path, error);
  }
}

async function openReadOnly(path: string): Promise<Database> {
  try {
    accessSync(path, constants.R_OK);
    // The prefix stops DuckDB from guessing another format from the file's name or first bytes.
    // What it spills is history, so it spills nowhere until the caller names a scratch folder.
    return await Database.open(`duckdb:${path}`, {
      access_mode: 'READ_ONLY',
      temp_directory: '',
    });
  } catch (error) {
    throw isDuckDbError(error, 'not-a-database') ? notAnArchive(path) : cannotOpen(path, error);
  }
}

export function cannotOpen(path: string, error: unknown): Refusal {
  const message = messageOf(error);
  const advice = isDuckDbError(error, 'locked')
    ? 'Another program has it open for writing. Close that, and open the archive read-only from now on.'
    : systemCode(error) === 'EACCES'
      ? 'Use the account that owns it.'
      : 'It was left as it is. If it is damaged, put a backup in its place, or move it away and run again to load what the stores still hold.';
  return new Refusal('cannot-open', `Cannot open ${path}: ${message}`, advice);
}
