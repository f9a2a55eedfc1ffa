import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isFileOfArchive } from '../../library/archive/files.js';
import { messageOf, systemCode, UserError } from '../../pipeline/errors.js';
import { realPath } from '../../pipeline/paths/real-path.js';
import { renameFileSync } from '../../pipeline/paths/rename-file.js';

/** Where the report goes, with links followed. A slip of the shell's completion must not cost anyone a file. */
export function reportTarget(out: string, archive: string): string {
  if (out.trim() === '') throw new UserError('--out is empty. Name a file, such as report.html.');
  const target = realPath(out);
  const refuse = (reason: string): never => {
    throw new UserError(`${out} ${reason}. Nothing was written. Name another file with --out.`);
  };
  if (isFileOfArchive(target, archive)) refuse('is the archive, or one of its files');
  const file = statSync(target, { throwIfNoEntry: false });
  if (file?.isDirectory() || /[\\/]$/.test(out)) refuse('is a folder');
  if (file && !file.isFile()) refuse('is not a regular file');
  if (file?.size && !/\.html?$/i.test(target)) refuse('exists, and only an .html file is replaced');
  return target;
}

/** By rename: the page is never half written, and never takes on the wider mode of a file that it replaces. */
export function writeReport(target: string, page: string): void {
  const temporary = join(dirname(target), `.deja-etl-${randomUUID()}.tmp`);
  try {
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(temporary, page, { mode: 0o600, flag: 'wx' });
    renameFileSync(temporary, target);
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    throw systemCode(error) ? new UserError(`Cannot write ${target}: ${messageOf(error)}`) : error;
  }
}
