import { type Dirent, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { systemCode } from '../../pipeline/errors.js';
import type { Found, Part } from '../../pipeline/ports.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { limitText } from './limits.js';

// Discovery is synchronous: it makes thousands of tiny calls, and a trip to the thread pool costs more than each.

export interface FileState {
  readonly path: string;
  readonly exists: boolean;
  readonly size: number;
  /** Epoch milliseconds; 0 where it is not known. */
  readonly modifiedAt: number;
  /** Differs after any write. The change time catches a rewrite that keeps the size and restores the modified time. */
  readonly state: string;
  /** What to read in place of the whole file. */
  readonly excerpt?: readonly Buffer[];
}

/** The files whose state a listing took, and the folders that it listed. Some of them may not exist. */
export interface LookedAt {
  readonly files: Set<string>;
  readonly folders: Set<string>;
}

let traced: LookedAt | undefined;

/** Tells what a listing depends on, so that no source need say what to watch. Only one may be traced at a time. */
export async function tracing<Result>(list: () => Promise<Result>): Promise<{ result: Result; lookedAt: LookedAt }> {
  const lookedAt = { files: new Set<string>(), folders: new Set<string>() };
  traced = lookedAt;
  try {
    return { result: await list(), lookedAt };
  } finally {
    traced = undefined;
  }
}

export function fileState(path: string): FileState {
  traced?.files.add(path);
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    // Opening a pipe or a device could block for ever.
    if (!stats || !(stats.isFile() || stats.isDirectory()))
      return { path, exists: false, size: 0, modifiedAt: 0, state: '' };
    const { size, mtimeMs, ctimeMs } = stats;
    return { path, exists: true, size, modifiedAt: mtimeMs, state: `${size}/${mtimeMs}/${ctimeMs}` };
  } catch (error) {
    // Unless the parent is no folder, the file may well exist: the attempt to read it reports why it cannot be seen.
    return { path, exists: systemCode(error) !== 'ENOTDIR', size: 0, modifiedAt: 0, state: '' };
  }
}

/** `path.join` without its normalising, which costs as much as the `stat` that follows. */
export function childPath(folder: string, name: string): string {
  return folder.endsWith(sep) ? folder + name : folder + sep + name;
}

export interface Child {
  readonly name: string;
  /** With links resolved. */
  readonly path: string;
  readonly isFolder: boolean;
}

/** A folder's children by name. A missing folder is empty; one that cannot be listed is a problem. */
export function listFolder(folder: string, report: ReadReport): Child[] {
  traced?.folders.add(folder);
  try {
    const children = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => childOf(folder, entry, report));
    return children.sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    if (!isAbsent(error)) report.unreadable(folder, error);
    return [];
  }
}

export function foldersIn(folder: string, report: ReadReport): Child[] {
  return listFolder(folder, report).filter((child) => child.isFolder);
}

function childOf(folder: string, entry: Dirent, report: ReadReport): Child[] {
  const { name } = entry;
  const path = childPath(folder, name);
  if (!entry.isSymbolicLink()) return [{ name, path, isFolder: entry.isDirectory() }];
  try {
    return [{ name, path: realpathSync(path), isFolder: statSync(path).isDirectory() }];
  } catch (error) {
    if (!isAbsent(error)) report.unreadable(path, error);
    return [];
  }
}

function isAbsent(error: unknown): boolean {
  return systemCode(error) === 'ENOENT' || systemCode(error) === 'ENOTDIR';
}

/** Runs a read of one file of a unit. If the system refuses it, that is a problem and the result is undefined. */
export function tryReading<T>(file: FileState, report: ReadReport, read: () => T): T | undefined {
  if (!file.exists) return undefined;
  report.checkHeap();
  try {
    return read();
  } catch (error) {
    report.unreadable(file.path, error);
    return undefined;
  }
}

/** All of a file's bytes. Undefined if it is absent or, with a problem, if it is over the limit or cannot be read. */
export function readWhole(file: FileState, limit: number, report: ReadReport): Buffer | undefined {
  if (file.size <= limit) return tryReading(file, report, () => readFileSync(file.path));
  report.damage(file.path, null, 'file-too-large', `the file is larger than the limit of ${limitText(limit)}`);
  return undefined;
}

/**
 * The size and state of a unit that is read from these files, the main one first.
 *
 * @param shared What it takes from files that serve other units too.
 */
export function measured(files: readonly FileState[], shared: unknown = null): Pick<Found, 'size' | 'file' | 'state'> {
  return {
    size: files.reduce((sum, { size }) => sum + size, 0),
    file: files[0]?.size ? files[0].path : undefined,
    state: `${files.map(({ state }) => state).join()} ${JSON.stringify(shared)}`,
  };
}

/**
 * These units, after one without sessions for each root. That stands for the root's listings and shared files, which
 * are read during discovery: their problems are reported once, and cleared when they are gone, like any other unit's.
 *
 * @param discovered The report of each root's discovery.
 */
export function withRootUnits(
  discovered: readonly (readonly [string, ReadReport])[],
  units: readonly Found[],
): Found[] {
  const rootUnits = discovered.map(([root, found]): Found => {
    const read = (report: ReadReport): [] => {
      report.adopt(found);
      return [];
    };
    return { root, path: root, size: 0, state: JSON.stringify(found.problems), read };
  });
  const inDoubt = discovered.flatMap(([root, found]) => (found.projectUnread || found.problems.length > 0 ? root : []));
  return [...rootUnits, ...units.map((unit) => (inDoubt.includes(unit.root) ? withProjectUnread(unit) : unit))];
}

/** What could not be read of a root may have named the project of any unit in it, or of any part. */
function withProjectUnread<Unit extends Pick<Found, 'read' | 'parts'>>(unit: Unit): Unit {
  const { read, parts } = unit;
  const doubting = (report: ReadReport): ReadReport => Object.assign(report, { projectUnread: true });
  async function* doubtedParts(report: ReadReport): AsyncIterable<Part> {
    for await (const part of parts?.(report) ?? []) yield withProjectUnread(part);
  }
  return { ...unit, read: (report: ReadReport) => read(doubting(report)), parts: parts && doubtedParts };
}
