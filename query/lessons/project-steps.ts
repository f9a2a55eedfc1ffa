import { groupBy } from '../../pipeline/lists.js';
import { amongSessions } from '../../sinks/duckdb/among-sessions.js';
import type { Database, Parameters } from '../../sinks/duckdb/engine.js';
import { isAboutCode } from '../commands/code-findings.js';
import { errorKey } from '../commands/error-signature.js';
import { type PlainStep, STEP_COLUMNS } from '../commands/fix-attempts.js';
import type { FilterSql } from '../filter.js';
import { remembered } from '../remembered.js';
import type { EntryMark, SessionLabel } from '../sessions/results.js';
import { LABEL_COLUMNS, labelOf } from '../sessions/session-label.js';
import { type Call, callsOf } from './calls.js';
import type { LessonPlace, Recurrence } from './results.js';

export const LEAST_SESSIONS = 2;
const MOST_PLACES = 5;

interface StepRow extends PlainStep, Omit<EntryMark, 'occurred_at'> {
  readonly session_no: number;
  /** When it began, in epoch milliseconds. */
  readonly ms: number | null;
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

/** Small projects are read together, since each reading goes through the whole archive. */
const STEPS_AT_ONCE = 100_000;

/** The commands and edits of each project, latest session first. Only a large one, or a few small ones, are held at a time. */
export async function* stepsByProject(db: Database, { session, entry, parameters }: FilterSql): AsyncGenerator<Step[]> {
  const projects = await db.rows<{ project: string | null; batch: number; sessions: string; failing: string }>(
    `SELECT project, floor(sum(sum(steps)) OVER (ORDER BY project) / ${STEPS_AT_ONCE}) AS batch,
       string_agg(session_no) AS sessions, string_agg(session_no) FILTER (fails) AS failing
     FROM (SELECT session_no, count(*) AS steps, bool_or(error IS NOT NULL) AS fails FROM _etl.own_steps
       WHERE (kind IN ('command', 'edit') OR error IS NOT NULL) AND ${entry} GROUP BY ALL)
     JOIN _etl.sessions USING (session_no) WHERE NOT hidden AND ${session}
     GROUP BY project HAVING count(*) FILTER (fails) >= ${LEAST_SESSIONS} ORDER BY project`,
    parameters,
  );
  for (const batch of groupBy(projects, ({ batch }) => batch).values()) {
    const among = (list: 'sessions' | 'failing'): string =>
      amongSessions(batch.flatMap((project) => project[list].split(',').map(Number)));
    // An edit tells something only of a failure in its own session.
    const condition = `${entry} AND (kind = 'command' OR ${among('failing')})`;
    const steps = await readSteps(db, { session: among('sessions'), parameters }, condition, {});
    const byProject = groupBy(steps, ({ session }) => session.project);
    for (const { project } of batch) yield byProject.get(project) ?? [];
  }
}

/** The commands and edits that meet a condition, latest session first. `values` are those that it names. */
export async function readSteps(
  db: Database,
  { session, parameters }: Pick<FilterSql, 'session' | 'parameters'>,
  condition: string,
  values: Parameters,
): Promise<Step[]> {
  const rows = await db.manyRows<StepRow>(
    `SELECT session_no, entry_id, epoch_ms(occurred_at) AS ms, ${STEP_COLUMNS}, path, error FROM _etl.shown_steps
     WHERE kind IN ('command', 'edit') AND ${session} AND (${condition})`,
    'session_no, seq',
    { ...parameters, ...values },
  );
  if (rows.length === 0) return [];
  const labels = await db.rows<Omit<LessonSession, 'steps'>>(
    `SELECT session_no, project_dir, ${LABEL_COLUMNS} FROM _etl.shown_sessions
     WHERE ${amongSessions(rows.map(({ session_no }) => session_no))}
     ORDER BY updated_at DESC, session_id`,
  );
  const sessions = new Map(labels.map((label): [number, LessonSession] => [label.session_no, { ...label, steps: [] }]));
  const callsIn = remembered((folder: string | null) => remembered((line: string) => callsOf(line, folder)));
  const keyOf = remembered((error: string) => errorKey(error, { evenIfCommon: true }));
  for (const row of rows) {
    const session = sessions.get(row.session_no);
    session?.steps.push(
      Object.assign(row, {
        session,
        at: session.steps.length,
        errorKey: row.failed && row.error ? keyOf(row.error) : null,
        calls: () => (row.kind === 'command' && row.text ? callsIn(session.project_dir)(row.text) : []),
      }),
    );
  }
  return [...sessions.values()].flatMap(({ steps }) => steps);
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

export function placeOf({ session, entry_id, seq, ms }: Step): LessonPlace {
  return { ...labelOf(session), entry_id, seq, occurred_at: ms === null ? null : new Date(ms).toISOString() };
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
