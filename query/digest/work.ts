// The sessions, files and failing checks of a digest.
import { groupBy } from '../../pipeline/lists.js';
import { IS_MADE_EDIT } from '../../pipeline/outcome.js';
import { below, isAbsolute } from '../../pipeline/paths/logged-paths.js';
import { amongSessions } from '../../sinks/duckdb/among-sessions.js';
import type { Database, Parameters } from '../../sinks/duckdb/engine.js';
import { readCheckStatesByPart } from '../commands/check-states.js';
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

/** Groups are read together up to about this many entries, since each reading may go through much of the archive. */
const ENTRIES_AT_ONCE = 200_000;

/** By `groupKey`: the checks that failed when they were last run in that group. */
export async function readFailing(
  db: Database,
  stints: readonly Stint[],
  files: readonly GroupFile[],
): Promise<Map<string, DigestFailure[]>> {
  const ids = new Map(stints.map(({ session_no, session_id }) => [session_no, session_id]));
  const filesIn = groupBy(files, groupKey);
  const groups = [...groupBy(stints, groupKey)].filter(([, own]) => own.some(({ has_failure }) => has_failure));
  let entries = 0;
  const batches = groupBy(groups, ([, own]) => {
    for (const { first_seq, last_seq } of own) entries += last_seq - first_seq;
    return Math.floor(entries / ENTRIES_AT_ONCE);
  });
  const failing = new Map<string, DigestFailure[]>();
  for (const batch of batches.values()) {
    const states = await readCheckStatesByPart(db, ...stepsOfGroups(batch.map(([, own]) => own)));
    for (const [part, [key]] of batch.entries()) {
      const times = (filesIn.get(key) ?? []).flatMap(({ edited_at }) => (edited_at ? Date.parse(edited_at) : []));
      const lastEdit = times.reduce((a, b) => Math.max(a, b), Number.NEGATIVE_INFINITY);
      const failures = (states.get(part) ?? []).filter(({ outcome }) => outcome === 'failed');
      failing.set(
        key,
        failures.map(({ command, error, ms, session_no, entry_id, seq }) => ({
          command,
          error,
          before_last_edit: ms !== null && lastEdit > ms,
          session_id: ids.get(session_no) as string,
          entry_id,
          seq,
        })),
      );
    }
  }
  return failing;
}

/** The steps of these stints, with the number of their group as `part`. */
function stepsOfGroups(groups: readonly (readonly Stint[])[]): [steps: string, parameters: Parameters] {
  const stints = groups.flatMap((own, part) =>
    own.map(({ session_no, first_seq, last_seq, branch }) => ({
      part,
      session_no,
      first_seq,
      last_seq,
      on_branch: branch,
    })),
  );
  const shape = '[{"part":"INT","session_no":"INT","first_seq":"INT","last_seq":"INT","on_branch":"VARCHAR"}]';
  const steps = `(FROM _etl.own_steps WHERE ${amongSessions(stints.map(({ session_no }) => session_no))})
    JOIN (SELECT unnest(from_json($stints, '${shape}'), recursive := true)) USING (session_no)
    WHERE seq BETWEEN first_seq AND last_seq AND (branch IS NULL OR branch = on_branch)`;
  return [steps, { stints: JSON.stringify(stints) }];
}
