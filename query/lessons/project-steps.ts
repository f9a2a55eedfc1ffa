import type { Database, Parameters } from '../../sinks/duckdb/engine.js';
import { isAboutCode } from '../commands/code-findings.js';
import { errorKey } from '../commands/error-signature.js';
import { STEP_COLUMNS, type TracedStep } from '../commands/fix-attempts.js';
import type { FilterSql } from '../filter.js';
import type { EntryMark, SessionLabel } from '../sessions/results.js';
import { LABEL_COLUMNS, labelOf } from '../sessions/session-label.js';
import { type Call, callsOf } from './calls.js';
import type { LessonPlace, Recurrence } from './results.js';

export const LEAST_SESSIONS = 2;
const MOST_PLACES = 5;

interface StepRow extends Omit<TracedStep, 'hasErrorText'>, EntryMark {
  readonly session_no: number;
  readonly path: string | null;
  readonly error: string | null;
}

export interface LessonSession extends SessionLabel {
  readonly session_no: number;
  readonly project_dir: string | null;
  /** Its commands and edits, in order. */
  readonly steps: Step[];
}

export interface Step extends StepRow {
  readonly session: LessonSession;
  /** Its place among the steps of its session. */
  readonly at: number;
  /** Equal for errors that differ only in their numbers and paths. Null without an error that has words. */
  readonly errorKey: string | null;
  /** Read when first asked for, since most lines are never looked at. */
  calls(): readonly Call[];
}

/** The commands and edits of each project, latest session first. Only one project is held at a time. */
export async function* stepsByProject(db: Database, { session, entry, parameters }: FilterSql): AsyncGenerator<Step[]> {
  const projects = await db.rows<{ project: string | null }>(
    `SELECT project FROM _etl.shown_steps WHERE error IS NOT NULL AND ${session} AND ${entry}
     GROUP BY project HAVING count(DISTINCT session_no) >= ${LEAST_SESSIONS} ORDER BY project`,
    parameters,
  );
  for (const { project } of projects) {
    const inProject = `project IS NOT DISTINCT FROM $project::VARCHAR AND ${session}`;
    yield await readSteps(db, { session: inProject, parameters }, entry, { project });
  }
}

/** The commands and edits that meet a condition, latest session first. `values` are those that it names. */
export async function readSteps(
  db: Database,
  { session, parameters }: Pick<FilterSql, 'session' | 'parameters'>,
  condition: string,
  values: Parameters,
): Promise<Step[]> {
  const rows = await db.rows<StepRow>(
    `SELECT session_no, entry_id, occurred_at, ${STEP_COLUMNS}, path, error FROM _etl.shown_steps
     WHERE kind IN ('command', 'edit') AND ${session} AND (${condition}) ORDER BY session_no, seq`,
    { ...parameters, ...values },
  );
  if (rows.length === 0) return [];
  const labels = await db.rows<Omit<LessonSession, 'steps'>>(
    `SELECT session_no, project_dir, ${LABEL_COLUMNS} FROM _etl.shown_sessions
     WHERE session_no IN (${[...new Set(rows.map(({ session_no }) => session_no))].join()})
     ORDER BY updated_at DESC, session_id`,
  );
  const sessions = new Map(labels.map((label): [number, LessonSession] => [label.session_no, { ...label, steps: [] }]));
  for (const row of rows) {
    const owner = sessions.get(row.session_no);
    owner?.steps.push(stepOf(row, owner));
  }
  return [...sessions.values()].flatMap(({ steps }) => steps);
}

function stepOf(row: StepRow, session: LessonSession): Step {
  let calls: Call[] | undefined;
  return Object.assign(row, {
    session,
    at: session.steps.length,
    errorKey: row.failed && row.error ? errorKey(row.error, { evenIfCommon: true }) : null,
    calls: () => (calls ??= row.kind === 'command' && row.text ? callsOf(row.text, session.project_dir) : []),
  });
}

export function sessionsOf(steps: readonly Step[]): number {
  return new Set(steps.map(({ session }) => session)).size;
}

/** Like `groupBy`, for items that have several keys, or none. */
export function groupsOf<Item>(items: Iterable<Item>, keysOf: (item: Item) => readonly string[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    for (const key of new Set(keysOf(item))) {
      const group = groups.get(key) ?? [];
      groups.set(key, group);
      group.push(item);
    }
  }
  return groups;
}

export function isCodeFinding({ error }: Step): boolean {
  return error !== null && isAboutCode(error);
}

export function placeOf({ session, entry_id, seq, occurred_at }: Step): LessonPlace {
  return { ...labelOf(session), entry_id, seq, occurred_at };
}

/** Of some failures, at least one, the last of the latest session. */
export function latestOf(failures: readonly Step[]): Step {
  return failures.findLast(({ session }) => session === failures[0]?.session) as Step;
}

export function recurrenceOf(failures: readonly Step[]): Recurrence {
  const lasts = [...new Map(failures.map((step) => [step.session, step])).values()];
  const { session, error } = latestOf(failures);
  return {
    project: session.project,
    error: error ?? '',
    sessions: lasts.length,
    failures: failures.length,
    places: lasts.slice(0, MOST_PLACES).map(placeOf),
  };
}
