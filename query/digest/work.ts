// The sessions, files and failing checks of a digest.
import { groupBy } from '../../pipeline/lists.js';
import { IS_MADE_EDIT } from '../../pipeline/outcome.js';
import { below, isAbsolute } from '../../pipeline/paths/logged-paths.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { readCheckStates } from '../commands/check-states.js';
import { readToRoot } from '../sessions/project-paths.js';
import { EDIT_TOTALS } from '../sessions/session-steps.js';
import { type DigestSteps, type GroupName, groupKey } from './digest-steps.js';
import type { DigestFailure, DigestFile, DigestSession } from './results.js';

/** What one session did in one group. */
export interface Stint extends GroupName, Pick<DigestSession, 'session_id' | 'started_at' | 'updated_at' | 'asked'> {
  readonly session_no: number;
  readonly first_seq: number;
  readonly last_seq: number;
  readonly has_failure: boolean;
}

export interface GroupFile extends GroupName, DigestFile {
  readonly edited_at: string | null;
}

const ASKED_CHARACTERS = 300;
/** A shorter prompt, such as "yes, go on" or "commit this", names no work. */
const SHORTEST_REQUEST = 30;

export function readStints(db: Database, { steps, parameters }: DigestSteps): Promise<Stint[]> {
  return db.rows<Stint>(
    `SELECT project, branch, session_no, session_id, min(occurred_at) AS started_at, max(occurred_at) AS updated_at,
       min(seq) AS first_seq, max(seq) AS last_seq, bool_or(kind = 'command' AND outcome = 'failed') AS has_failure,
       CASE WHEN min(turn) > 1 OR NOT bool_or(kind = 'prompt' AND turn = 1) THEN arg_min(left(text, ${ASKED_CHARACTERS}), seq)
         FILTER (kind = 'prompt' AND NOT generated AND length(text) >= ${SHORTEST_REQUEST}) END AS asked
     FROM ${steps} WHERE seq IS NOT NULL GROUP BY project, branch, session_no, session_id`,
    parameters,
  );
}

/** The most changed first. A file in a worktree counts as the project's, and one outside, such as a plan, not at all. */
export async function readFiles(db: Database, { steps, parameters }: DigestSteps): Promise<GroupFile[]> {
  const toRoot = await readToRoot(db);
  const rows = await db.rows<GroupFile & { root: string | null }>(
    `SELECT project, branch, path, project_root AS root, ${EDIT_TOTALS}, max(occurred_at) AS edited_at
     FROM ${steps} WHERE ${IS_MADE_EDIT} AND path IS NOT NULL GROUP BY ALL ORDER BY edited_at DESC, path`,
    parameters,
  );
  const own = rows.flatMap((row) => {
    const path = isAbsolute(row.path) && row.root !== null ? below(row.root, toRoot(row.path)) : row.path;
    return path ? { ...row, path } : [];
  });
  const size = ({ lines_added, lines_removed }: DigestFile): number => lines_added + lines_removed;
  return [...groupBy(own, (file) => groupKey(file) + file.path).values()]
    .map((same) => ({
      ...same[0],
      lines_added: same.reduce((sum, file) => sum + file.lines_added, 0),
      lines_removed: same.reduce((sum, file) => sum + file.lines_removed, 0),
    }))
    .sort((a, b) => size(b) - size(a));
}

/** The checks that failed when they were last run in these stints of one group. */
export async function readFailing(
  db: Database,
  stints: readonly Stint[],
  files: readonly GroupFile[],
): Promise<DigestFailure[]> {
  const [first] = stints;
  if (!first || !stints.some(({ has_failure }) => has_failure)) return [];
  const ids = new Map(stints.map(({ session_no, session_id }) => [session_no, session_id]));
  const ranges = stints.map(
    (one) => `session_no = ${one.session_no} AND seq BETWEEN ${one.first_seq} AND ${one.last_seq}`,
  );
  const steps = `_etl.own_steps WHERE session_no IN (${[...ids.keys()].join()}) AND (${ranges.join(' OR ')})
    AND (branch IS NULL OR branch = $branch::VARCHAR)`;
  const failing: DigestFailure[] = [];
  for (const { outcome, session_no, entry_id, seq, command, error } of await readCheckStates(db, steps, {
    branch: first.branch,
  })) {
    if (outcome !== 'failed') continue;
    const { ran_at } = await db.row<{ ran_at: string | null }>(
      `SELECT occurred_at AS ran_at FROM _etl.own_steps WHERE session_no = ${session_no} AND seq = ${seq}`,
    );
    const before_last_edit = ran_at !== null && files.some(({ edited_at }) => (edited_at ?? '') > ran_at);
    failing.push({ command, error, before_last_edit, session_id: ids.get(session_no) as string, entry_id, seq });
  }
  return failing;
}
