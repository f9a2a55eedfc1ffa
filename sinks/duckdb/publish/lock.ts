import { chmodSync, existsSync, linkSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, systemCode, UserError } from '../../../pipeline/errors.js';
import { clearAbandoned } from '../../../pipeline/paths/scratch-folder.js';
import { Database, sqlString } from '../engine.js';
import { isDuckDbError, lockHolder } from '../errors.js';
import { openPublished } from './published.js';
import { REMOVE_STAGING, refuseWal, sideFiles } from './side-files.js';

// The system's lock belongs to the process, so it does not keep two callers of the library apart.
const heldHere = new Set<string>();

/** Starting DuckDB takes several times as long as opening a file in it, so one instance holds all locks of the process. */
let keeper: Promise<Database> | undefined;
let opened = 0;

type Release = () => Promise<void>;

/**
 * Runs `work` as the archive's only writer, after clearing what an interrupted writer or reader left.
 * The lock is a tiny DuckDB file opened for writing, which the system releases however the process ends.
 * `subject` is what a second writer is told to be busy.
 */
export async function withLock<Result>(
  archive: string,
  work: () => Promise<Result>,
  subject: string = archive,
): Promise<Result> {
  // DuckDB reads what follows it as the query of a URL, and then cannot find its own files.
  if (archive.includes('?')) throw new UserError(`The path of an archive cannot have a "?" in it: ${archive}`);
  if (heldHere.has(archive)) throw busyError(subject, `this process (PID ${process.pid})`);
  heldHere.add(archive);
  try {
    const release = await acquire(archive, subject);
    try {
      rmSync(sideFiles(archive).staging, REMOVE_STAGING);
      clearAbandoned();
      clearAbandoned(dirname(archive));
      refuseWal(archive);
      return await work();
    } finally {
      await release();
    }
  } finally {
    heldHere.delete(archive);
  }
}

async function acquire(archive: string, subject: string): Promise<Release> {
  const { lock } = sideFiles(archive);
  const isFirst = !existsSync(lock);
  // A file that is not ours is refused here, before anything is made or cleared beside it.
  if (isFirst) (await openPublished(archive))?.close();
  try {
    if (isFirst) await create(archive);
    return await hold(lock);
  } catch (error) {
    if (isDuckDbError(error, 'locked')) throw busyError(subject, lockHolder(error) ?? 'another process');
    const advice = existsSync(lock) ? '\nIt holds no data. If no run is going, delete it.' : '';
    throw new UserError(`Cannot take the lock ${lock}: ${messageOf(error)}${advice}`);
  }
}

/** Opens a file for writing, and makes it if it is not there. */
async function hold(file: string): Promise<Release> {
  keeper ??= Database.open(':memory:', { threads: '1' });
  const [db, name] = [await keeper, `lock${++opened}`];
  await db.script(`ATTACH ${sqlString(file)} AS ${name} (TYPE duckdb)`);
  return () => db.script(`DETACH ${name}`);
}

/** A half-written DuckDB file never opens again, so the lock is made under another name and linked into place. */
async function create(archive: string): Promise<void> {
  const { lock, staging } = sideFiles(archive);
  mkdirSync(dirname(archive), { recursive: true, mode: 0o700 });
  try {
    // Inside the staging folder, so that the next writer clears it if this one is killed.
    mkdirSync(staging, { recursive: true, mode: 0o700 });
    const draft = join(mkdtempSync(join(staging, 'lock-')), 'lock');
    await hold(draft).then((release) => release());
    chmodSync(draft, 0o600);
    linkSync(draft, lock);
  } catch (error) {
    // Another first run may have won the race, and cleared the draft.
    if (systemCode(error) !== 'EEXIST' && !existsSync(lock)) throw error;
  }
}

function busyError(subject: string, holder: string): UserError {
  return new UserError(`${subject} is being written by ${holder}. Try again when that has finished.`);
}
