import { constants, existsSync } from 'node:fs';
import { chmod, copyFile, open, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { UserError } from '../../../pipeline/errors.js';
import { isHeldOpen, renameFile } from '../../../pipeline/paths/rename-file.js';
import { Database, ROW_GROUP_SIZE, sqlString } from '../engine.js';
import { writeMeta } from '../schema/meta.js';
import { copyDatabase } from './copy-database.js';
import { makeSideFolder, REMOVE_STAGING, refuseWal } from './side-files.js';

// v1.2.0 opens in DuckDB 1.2 and later, and is the first version with zstd. A staging file that is lost costs nothing,
// so it needs no write-ahead log.
const ANY_FILE = `TYPE duckdb, STORAGE_VERSION 'v1.2.0', ROW_GROUP_SIZE ${ROW_GROUP_SIZE}, RECOVERY_MODE 'no_wal_writes'`;
/** Small row groups leave the ends of many blocks empty, so blocks are small too. A file that exists keeps its own size. */
const NEW_FILE = `${ANY_FILE}, BLOCK_SIZE 65536`;

/** A private, writable copy of an archive. The archive itself changes only by the rename in `publish`. */
export class Snapshot {
  readonly db: Database;
  readonly #folder: string;
  #file: string;
  #open = true;

  private constructor(db: Database, folder: string, file: string) {
    this.db = db;
    this.#folder = folder;
    this.#file = file;
  }

  /** Copies `archive` into `folder`, or starts an empty database there if it is null. `discard` removes the folder. */
  static async stage(archive: string | null, folder: string, memoryLimit: string): Promise<Snapshot> {
    makeSideFolder(folder);
    const file = join(folder, 'staging.duckdb');
    // The copy is made while DuckDB starts. If it fails, that is told where it is awaited.
    const copying = archive === null ? null : copyFile(archive, file, constants.COPYFILE_FICLONE);
    copying?.catch(() => {});
    const db = await Database.open(':memory:', {
      memory_limit: memoryLimit,
      temp_directory: join(folder, 'spill'),
      // Else each checkpoint would join tonight's few rows with the row group before them, and pack all that again.
      max_vacuum_tasks: '0',
    });
    const snapshot = new Snapshot(db, folder, file);
    try {
      // Trying FSST on each column of each small row group takes longer than zstd does, and it hardly ever wins.
      // DuckDB ignores this setting when it is given on opening.
      await db.script("SET disabled_compression_methods = 'fsst'");
      await copying?.then(() => chmod(file, 0o600));
      await db.script(`ATTACH ${sqlString(file)} AS staging (${archive === null ? NEW_FILE : ANY_FILE}); USE staging`);
      return snapshot;
    } catch (error) {
      await snapshot.discard();
      throw error;
    }
  }

  /** Writes everything out and closes the copy, and returns its path. A file of more than `mostBytes` is written afresh. */
  async seal(mostBytes = Number.POSITIVE_INFINITY): Promise<string> {
    // Closing would checkpoint too, but would hide a failure, such as a full disk.
    if (mostBytes > 0) await this.db.script('CHECKPOINT');
    if ((await stat(this.#file)).size > mostBytes) await this.#purge();
    this.#close();
    return this.#file;
  }

  async publish(archive: string, mostBytes?: number, signal?: AbortSignal): Promise<void> {
    const file = await this.seal(mostBytes);
    await sync(file, 'r+');
    // Read-only, so that a shell cannot open it for writing and leave a log to be replayed onto the next snapshot.
    await chmod(file, 0o400);
    refuseWal(archive);
    signal?.throwIfAborted();
    await replace(file, archive);
    // Windows cannot open a folder, and makes renames durable by itself.
    if (process.platform !== 'win32') await sync(dirname(archive), 'r');
  }

  async discard(): Promise<void> {
    this.#close();
    await rm(this.#folder, REMOVE_STAGING);
  }

  /** Moves the live rows to a fresh file. Nothing else removes the bytes of deleted rows, or the room that they took. */
  async #purge(): Promise<void> {
    const fresh = join(this.#folder, 'purged.duckdb');
    await this.db.script(`ATTACH ${sqlString(fresh)} AS purged (${NEW_FILE})`);
    await copyDatabase(this.db, 'staging', 'purged');
    await this.db.script('USE purged; PRAGMA disable_checkpoint_on_shutdown; DETACH staging');
    await rm(this.#file);
    this.#file = fresh;
    await writeMeta(this.db, { fresh_bytes: '' });
    await this.db.script('CHECKPOINT');
  }

  #close(): void {
    if (this.#open) this.db.close();
    this.#open = false;
  }
}

export async function sync(path: string, mode: string): Promise<void> {
  const handle = await open(path, mode);
  try {
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/** Windows refuses to replace a file that is read-only, or that a reader has open. */
async function replace(file: string, archive: string): Promise<void> {
  const mustUnlock = process.platform === 'win32' && existsSync(archive);
  if (mustUnlock) await chmod(archive, 0o600);
  try {
    await renameFile(file, archive);
  } catch (error) {
    if (mustUnlock) await chmod(archive, 0o400);
    if (!isHeldOpen(error)) throw error;
    throw new UserError(`Cannot replace ${archive} while a program has it open. Close that program and try again.`);
  }
}
