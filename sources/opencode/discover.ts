import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Found } from '../../pipeline/ports.js';
import { ReadReport } from '../../pipeline/read-report.js';
import { childPath, fileState, listFolder, withRootUnits } from '../io/files.js';
import { stateOf, treeSessions } from './tree.js';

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
  if (path === undefined) return withRootUnits([[root, report]], []);
  const files = [
    ...databases.flatMap((database) => [fileState(database), fileState(`${database}-wal`)]),
    ...new Set(tree.map(({ project }) => project).filter(({ exists }) => exists)),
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
      // The reader brings SQLite, and on most nights there is nothing to read.
      const { sessionParts } = await import('./read-store.js');
      yield* sessionParts(source, { databases, tree }, report);
    },
  };
  return withRootUnits([[root, report]], [store]);
}
