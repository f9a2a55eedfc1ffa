import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { hashOf } from '../../pipeline/hash.js';
import type { Found } from '../../pipeline/ports.js';
import { ReadReport } from '../../pipeline/read-report.js';
import { type Child, childPath, type FileState, fileState, listFolder, rootUnit } from '../io/files.js';

/** What a data folder holds. Each upgrade copies sessions to a new place and leaves the old ones, so it can have all. */
export interface StoreFiles {
  readonly databases: readonly string[];
  readonly tree: readonly TreeSession[];
}

/** A session in the JSON files of versions before 1.2. */
export interface TreeSession {
  /** The `storage` folder. */
  readonly storage: string;
  readonly id: string;
  readonly file: FileState;
  readonly messages: readonly FileState[];
}

const STORAGE = 'storage';

/**
 * The whole store is one unit, since a session must be taken from only one of its places. Its parts are the sessions.
 *
 * @param namedDatabase The file that the agent's variable names, which can be called anything.
 */
export function discoverRoot(source: string, root: string, namedDatabase?: string): Found[] {
  const report = new ReadReport();
  // People also name `storage` itself.
  const children = listFolder(basename(root) === STORAGE ? dirname(root) : root, report);
  const databaseName = new RegExp(`^(?:${source}|opencode)(?:-.+)?\\.db$`);
  const named = namedDatabase && existsSync(namedDatabase) && realpathSync(namedDatabase);
  // The shortest name is the main database's, which gives the unit its path.
  const databases = children
    .filter(({ name, path, isFolder }) => !isFolder && (databaseName.test(name) || path === named))
    .sort((a, b) => a.name.length - b.name.length)
    .flatMap(({ path }) => (fileState(path).exists ? path : []));
  const storage = children.find(({ name, isFolder }) => isFolder && name === STORAGE)?.path;
  const tree = storage === undefined ? [] : treeSessions(storage, report);

  const path = databases[0] ?? (tree[0] && childPath(tree[0].storage, 'session'));
  if (path === undefined) return [rootUnit(root, report)];
  const files = [
    ...databases.flatMap((database) => [fileState(database), fileState(`${database}-wal`)]),
    ...tree.flatMap(({ file, messages }) => [file, ...messages]),
  ];
  const store: Found = {
    root,
    path,
    name: basename(path),
    size: files.reduce((sum, { size }) => sum + size, 0),
    state: stateOf(files),
    read: () => [],
    async *parts(report) {
      // Loaded on demand: on most nights there is nothing to read.
      const { sessionParts } = await import('./read-store.js');
      yield* sessionParts(source, { databases, tree }, report);
    },
  };
  return [rootUnit(root, report), store];
}

export function stateOf(files: readonly FileState[]): string {
  return hashOf(files.map(({ path, state }) => `${basename(path)} ${state}`).join());
}

export function jsonFilesIn(folder: string, report: ReadReport): FileState[] {
  return listFolder(folder, report).flatMap((child) => (isJson(child) ? fileState(child.path) : []));
}

function isJson({ name, isFolder }: Child): boolean {
  return !isFolder && name.endsWith('.json');
}

/** The files of messages' parts are many, and are not listed: a message's own file is rewritten when it ends. */
function treeSessions(storage: string, report: ReadReport): TreeSession[] {
  const projects = listFolder(childPath(storage, 'session'), report).filter(({ isFolder }) => isFolder);
  return projects
    .flatMap(({ path }) => jsonFilesIn(path, report))
    .map((file) => {
      const id = basename(file.path, '.json');
      return { storage, id, file, messages: jsonFilesIn(childPath(childPath(storage, 'message'), id), report) };
    });
}
