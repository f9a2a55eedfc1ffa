import { bareLine, COMMAND_CHARACTERS } from '../../pipeline/commands/command-line.js';
import { amongSessions } from '../../sinks/duckdb/among-sessions.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { type Filter, filterSql } from '../filter.js';
import { readToRoot } from '../sessions/project-paths.js';
import { isAboutCode } from './code-findings.js';
import { commandKey, partWithoutPaths } from './command-key.js';
import { errorKey } from './error-signature.js';
import { type FixAttempt, fixAttemptsOf, STEP_COLUMNS, stepsAfter, type TracedStep } from './fix-attempts.js';

/** How the latest runs of one command went, when some failed. The session and time are those of the last failure. */
export interface CommandRecord {
  readonly runs: number;
  readonly failures: number;
  /** How many of the latest sessions in a row met that error at their first run. None if it is in the code. */
  readonly sessions: number;
  readonly session_id: string;
  readonly occurred_at: string | null;
  /** The line of its output that says most. */
  readonly error: string | null;
  /** What was done about that failure. */
  readonly attempt: FixAttempt<RecordStep> | undefined;
}

interface RecordStep extends TracedStep {
  readonly path: string | null;
}

interface PastRun {
  readonly session_no: number;
  readonly seq: number;
  readonly occurred_at: string | null;
  readonly text: string;
  readonly failed: boolean;
  readonly error: string | null;
}

const LATEST_RUNS = 10;
/** Longer commands hold this one too, and are told from it only after they are read. */
const CANDIDATES = 200;

/** Null unless the command, started in `folder`, failed in one of its latest runs. */
export async function commandRecord(
  db: Database,
  line: string,
  folder: string,
  filter: Filter,
): Promise<CommandRecord | null> {
  const part = partWithoutPaths(bareLine(line).command);
  const { session, parameters } = await filterSql(db, filter);
  const sessions = await db.rows<{ session_no: number; session_id: string; dir: string | null }>(
    `SELECT session_no, session_id, project_dir AS dir FROM _etl.shown_sessions WHERE ${session}`,
    parameters,
  );
  if (sessions.length === 0) return null;
  const sessionOf = new Map(sessions.map((row) => [row.session_no, row]));
  const candidates = await db.rows<PastRun>(
    `SELECT session_no, seq, occurred_at, text, outcome = 'failed' AS failed, error FROM _etl.own_steps
     WHERE kind = 'command' AND ${amongSessions(sessionOf.keys())} AND contains(text, $part)
       AND length(text) < ${COMMAND_CHARACTERS} AND outcome <> 'unknown'
     ORDER BY occurred_at DESC, seq DESC LIMIT ${CANDIDATES}`,
    { part },
  );
  const toRoot = await readToRoot(db, folder);
  const wanted = commandKey(line, folder, toRoot);
  const all = candidates.filter(
    ({ text, session_no }) => commandKey(text, sessionOf.get(session_no)?.dir ?? folder, toRoot) === wanted,
  );
  const runs = all.slice(0, LATEST_RUNS);
  const failures = runs.filter(({ failed }) => failed);
  const [last] = failures;
  const owner = last && sessionOf.get(last.session_no);
  if (!last || !owner) return null;

  const steps = await db.rows<RecordStep>(
    `SELECT ${STEP_COLUMNS}, path, seq = $seq AS hasErrorText FROM ${stepsAfter(last.session_no, last.seq, last.seq)}
     WHERE kind IN ('command', 'edit') ORDER BY seq`,
    { seq: last.seq },
  );
  return {
    runs: runs.length,
    failures: failures.length,
    sessions: sessionsOpenedBy(last.error, all),
    session_id: owner.session_id,
    occurred_at: last.occurred_at,
    error: last.error,
    attempt: fixAttemptsOf(steps)[0],
  };
}

/** `runs` are the latest first. */
function sessionsOpenedBy(error: string | null, runs: readonly PastRun[]): number {
  const key = error === null || isAboutCode(error) ? null : errorKey(error);
  if (key === null) return 0;
  const firsts = [...new Map(runs.map((run) => [run.session_no, run])).values()];
  const other = firsts.findIndex((run) => !run.failed || errorKey(run.error ?? '') !== key);
  return other < 0 ? firsts.length : other;
}
