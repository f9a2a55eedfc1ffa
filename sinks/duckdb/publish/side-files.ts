import { existsSync, mkdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { systemCode } from '../../../pipeline/errors.js';
import { Refusal } from './refusal.js';

type SideFile = 'lock' | 'staging' | 'stamp' | 'wal' | 'background' | 'recalled' | 'olderRecalled';

/** What lies beside an archive. */
export function sideFiles(archive: string): Record<SideFile, string> {
  return {
    lock: `${archive}.lock`,
    staging: `${archive}.staging`,
    stamp: `${archive}.checked`,
    wal: `${archive}.wal`,
    background: `${archive}.background`,
    recalled: `${archive}.recalled`,
    olderRecalled: `${archive}.recalled.old`,
  };
}

/** It never makes the archive's own folder, which someone may just have removed. */
export function makeSideFolder(folder: string): void {
  try {
    mkdirSync(folder, { mode: 0o700 });
  } catch (error) {
    if (systemCode(error) !== 'EEXIST') throw error;
  }
}

/** A first run that has lost the race for the lock may still be writing its draft there, hence the retries. */
export const REMOVE_STAGING = { recursive: true, force: true, maxRetries: 3 } as const;

/** The archive itself is left alone when nothing is new, so its own time does not tell when the stores were checked. */
export function touchStamp(archive: string): void {
  const { stamp } = sideFiles(archive);
  // Empty, so that it needs no room on a disk that the archive has just filled.
  writeFileSync(stamp, '', { mode: 0o600 });
  utimesSync(stamp, new Date(), new Date());
}

/** When a run last compared this archive with the stores. A copy without its stamp goes by the file's time. */
export function lastChecked(archive: string): Date {
  return (statSync(sideFiles(archive).stamp, { throwIfNoEntry: false }) ?? statSync(archive)).mtime;
}

export function strayWal(archive: string): Refusal | undefined {
  const { wal } = sideFiles(archive);
  if (!existsSync(wal)) return undefined;
  return new Refusal(
    'stray-wal',
    `${wal} exists: a program opened the archive for writing, and DuckDB would replay its changes onto the next snapshot.`,
    'Both files were left as they are. Close that program. If the file stays, delete it to drop those changes.',
  );
}

export function refuseWal(archive: string): void {
  const refusal = strayWal(archive);
  if (refusal) throw refusal;
}
