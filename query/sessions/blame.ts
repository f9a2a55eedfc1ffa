import { existsSync } from 'node:fs';
import { UserError } from '../../pipeline/errors.js';
import { hasTraitsSql } from '../../pipeline/kinds.js';
import { RENAMED_FROM } from '../../pipeline/model.js';
import { lastSegment, projectPath } from '../../pipeline/paths/logged-paths.js';
import { absolutePath } from '../../pipeline/paths/typed-paths.js';
import { PROJECT_COLUMNS, type Project } from '../../pipeline/projects/projects.js';
import { type Database, numbered } from '../../sinks/duckdb/engine.js';
import { type Filter, type FilterSql, filterSql } from '../filter.js';
import { fullPath, namesCopy, namesFile, tidyPath } from './file-match.js';
import { readToRoot } from './project-paths.js';
import { readRequests, summaryOf } from './prompts.js';
import type { BlameResult, FileHistory } from './results.js';
import { LABEL_COLUMNS } from './session-label.js';
import { EDIT_TOTALS, TOUCHED_FILE } from './session-steps.js';

/** A stored path, with the one that an edit renamed to it. */
interface StoredPath extends Project {
  readonly path: string;
  readonly former: string | null;
}

type TouchingSession = Omit<FileHistory, 'asked'> & { readonly session_no: number; readonly turns: readonly number[] };

const MOST_RENAMES = 8;
/** The requests are those of a session's first turns with the file. */
const MOST_TURNS = 20;

const FILE_STEPS = `_etl.own_steps JOIN _etl.shown_sessions USING (session_no) WHERE ${TOUCHED_FILE}`;
const FORMER_PATH = `CASE WHEN tool = 'rename' THEN substr(summary, ${RENAMED_FROM.length + 1}) END`;

/** Selects what a group of steps did with their files. */
export const FILE_WORK = `list_sort(list(DISTINCT path)) AS paths,
  ${EDIT_TOTALS},
  count(*) FILTER (kind = 'proposal') AS proposals, count(*) FILTER (NOT ${hasTraitsSql('diff')}) AS reads,
  list_sort(list_distinct(list(CASE WHEN kind = 'edit' THEN tool END))) AS changes`;

/** `blameFile` for a path as a person types it. */
export async function blameTypedPath(db: Database, typed: string, filter: Filter, limit: number): Promise<BlameResult> {
  for (const path of pathsMeantBy(typed)) {
    const sessions = await blameFile(db, path, filter, limit);
    if (sessions.length > 0) return { path, sessions };
  }
  return { path: typed, sessions: [] };
}

/** A path that leads to a file from here means that file first, and not every `README.md` of every project. */
function pathsMeantBy(typed: string): string[] {
  if (typed.trim() === '') return [typed];
  const here = absolutePath(tidyPath(typed));
  return here !== typed && (existsSync(here) || /^(?:~|\.\.?)[\\/]/.test(typed)) ? [here, typed] : [typed];
}

/** Sessions that read or changed a file, or the files of a folder, latest first. It follows renames back. */
export async function blameFile(db: Database, path: string, filter: Filter, limit: number): Promise<FileHistory[]> {
  if (path.trim() === '') throw new UserError('The path is empty.');
  const sql = await filterSql(db, filter);
  const names = await namesOf(db, tidyPath(path), sql);
  if (names.length === 0) return [];
  // One name is the usual case, and an equality spares DuckDB the other columns of all other rows.
  const paths = [...new Set(names.map((name) => name.path))];
  const narrowing = paths.length === 1 ? 'path = $path' : 'true';
  const first = "(kind <> 'edit', kind <> 'proposal', seq)";
  const sessions = await db.rows<TouchingSession>(
    `SELECT session_no, ${LABEL_COLUMNS}, ${FILE_WORK},
       list_sort(list_distinct(coalesce(
         list(turn) FILTER (kind = 'edit'), list(turn) FILTER (kind = 'proposal'), list(turn)
       )))[:${MOST_TURNS}] AS turns,
       arg_min(entry_id, ${first}) AS entry_id, arg_min(seq, ${first}) AS seq, arg_min(occurred_at, ${first}) AS occurred_at
     FROM ${FILE_STEPS} AND ${sql.session} AND ${sql.entry}
       AND ${narrowing} AND concat_ws(chr(10), project_dir, project, path) IN (SELECT unnest($names))
     GROUP BY ALL ORDER BY occurred_at DESC, session_id LIMIT $limit`,
    { ...sql.parameters, limit, path: paths[0], names: names.map(keyOf) },
  );
  const requestIn = await readRequests(db, new Map(sessions.map(({ session_no, turns }) => [session_no, turns])));
  return sessions.map(({ session_no, turns, ...history }) => ({
    ...history,
    ...summaryOf(turns.map((turn) => requestIn(session_no, turn))),
  }));
}

function keyOf({ dir, name, path }: StoredPath): string {
  return [dir, name, path].filter((part) => part !== null).join('\n');
}

/** Every stored spelling of the file: in the checkout, in its worktrees, in its old place, and before a rename. */
async function namesOf(db: Database, wanted: string, { session, parameters }: FilterSql): Promise<StoredPath[]> {
  const alike = (paths: readonly string[]): Promise<StoredPath[]> => {
    const holds = (column: string): string =>
      paths.map((_, n) => `contains(lower(${column}), lower($end${n}))`).join(' OR ');
    // A scan for each column, because DuckDB tests a condition on one column before it joins.
    const scans = [holds('path'), `tool = 'rename' AND (${holds('summary')})`, holds('project')].map(
      (condition) => `SELECT ${PROJECT_COLUMNS}, path, ${FORMER_PATH} AS former
        FROM ${FILE_STEPS} AND ${session} AND (${condition})`,
    );
    return db.rows<StoredPath>(scans.join(' UNION '), { ...parameters, ...numbered('end', paths.map(lastSegment)) });
  };
  const toRoot = await readToRoot(db, wanted);
  const wantedAtRoot = toRoot(wanted);
  const atRoot = (path: string, project: Project): string => toRoot(fullPath(path, project));
  const candidates = await alike([...new Set([wanted, wantedAtRoot])]);
  const named = (names: typeof namesFile): StoredPath[] =>
    candidates.filter((name) =>
      [name.path, name.former].some(
        (path) =>
          path !== null &&
          (names(wanted, projectPath(path, name.dir), name) ||
            names(wantedAtRoot, projectPath(atRoot(path, name), name.root), { ...name, dir: name.root })),
      ),
    );
  const found = named(namesFile);
  if (found.length === 0) found.push(...named(namesCopy));

  const followed = new Set<string>();
  for (let renames = 0; renames < MOST_RENAMES; renames++) {
    const formers = new Set(found.flatMap((name) => (name.former === null ? [] : atRoot(name.former, name))));
    const fresh = [...formers].filter((path) => !followed.has(path));
    if (fresh.length === 0) break;
    for (const path of fresh) followed.add(path);
    for (const name of await alike(fresh)) if (formers.has(atRoot(name.path, name))) found.push(name);
  }
  return found;
}
