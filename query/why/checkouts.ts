// A checkout may have moved, or be on another machine, so its folder cannot say whether a session worked on this
// repository. Its files can.
import { basename } from 'node:path';
import { groupBy } from '../../pipeline/lists.js';
import { below, lastSegment } from '../../pipeline/paths/logged-paths.js';
import { amongSessions } from '../../sinks/duckdb/among-sessions.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { fullPath } from '../sessions/file-match.js';
import { TOUCHED_FILE } from '../sessions/session-steps.js';
import { type Credit, isSameFile } from './match.js';
import { knownPaths } from './repository.js';
import type { Writing } from './steps.js';

const FEWEST_FILES = 3;
const MOST_FILES = 40;
const LEAST_SHARE = 0.25;

/** The sessions among these whose other files are not this repository's: they wrote the same lines in another project. */
export async function strangersAmong(
  db: Database,
  root: string,
  hash: string | null,
  credits: readonly Credit[],
): Promise<Set<number>> {
  const isHere = (folder: string): boolean => below(root, folder) !== null || lastSegment(folder) === basename(root);
  const writers = credits.flatMap(({ path, writing }) => (writing ? { path, writing } : []));
  const doubted = [...groupBy(writers, ({ writing }) => writing.session_no)].flatMap(([sessionNo, own]) => {
    const folders = [...new Set(own.flatMap(({ path, writing }) => checkoutOf(writing, path) ?? []))];
    const matched = new Set(own.map(({ path }) => path));
    return folders.length === 0 || folders.some(isHere) ? [] : { sessionNo, folders, matched, dir: own[0].writing.dir };
  });
  if (doubted.length === 0) return new Set();
  const touched = await db.rows<{ session_no: number; paths: string[] }>(
    `SELECT session_no, list_sort(list(DISTINCT path)) AS paths FROM _etl.own_steps
     WHERE ${amongSessions(doubted.map(({ sessionNo }) => sessionNo))} AND ${TOUCHED_FILE} GROUP BY ALL`,
  );
  const samples = doubted.map(({ sessionNo, folders, matched, dir }) => {
    const paths = touched.find(({ session_no }) => session_no === sessionNo)?.paths ?? [];
    const inside = folders.map((folder) => paths.flatMap((path) => below(folder, fullPath(path, { dir })) || []));
    return { sessionNo, matched, lists: inside.map((list) => list.slice(0, MOST_FILES)) };
  });
  const known = await knownPaths(root, hash, [...new Set(samples.flatMap(({ lists }) => lists.flat()))]);
  const strangers = samples.filter(({ lists, matched }) =>
    lists.every((list) => {
      const unknown = list.filter((path) => !known.has(path) && !matched.has(path)).length;
      return unknown >= FEWEST_FILES && list.length - unknown <= LEAST_SHARE * list.length;
    }),
  );
  return new Set(strangers.map(({ sessionNo }) => sessionNo));
}

function checkoutOf(writing: Writing, path: string): string | null {
  return writing.path !== null && isSameFile(writing, path)
    ? writing.path.slice(0, -path.length - 1) || writing.dir
    : writing.dir;
}
