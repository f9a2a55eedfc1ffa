import { IS_MADE_EDIT } from '../../pipeline/outcome.js';
import { withEllipsis } from '../../pipeline/text/ellipsis.js';
import type { TranscriptSession } from '../sessions/results.js';
import { TITLE } from '../sessions/session-label.js';
import { EDIT_TOTALS } from '../sessions/session-steps.js';
import { COST_COLUMNS, ESTIMATED_CALLS, pricesDateOf, sumOf } from './cost.js';
import { type FailingCommand, failingCommands } from './failures.js';
import type { Cost, EditTotals, Group, PricesDate, Totals } from './results.js';
import { groups, overall } from './stats.js';
import type { Scope } from './stats-scope.js';

export type Period = 'day' | 'week' | 'month' | 'year';

/** Local days, as `2026-09-15`. */
export interface Span {
  readonly first: string;
  readonly last: string;
  readonly active_days: number;
  readonly period: Period;
}

/** How much one project or model had in the period that starts on a local day. */
export interface Slice extends Pick<Cost, 'estimated_calls'> {
  readonly start: string;
  readonly key: string | null;
  readonly value: number;
}

export interface Hour {
  /** Monday is 1. */
  readonly weekday: number;
  readonly hour: number;
  readonly prompts: number;
}

export interface EditedFile extends EditTotals {
  readonly path: string;
  readonly project: string | null;
}

export interface TopSession extends Cost, Pick<TranscriptSession, 'session_id' | 'title' | 'project' | 'model'> {
  readonly started_at: string | null;
  readonly prompts: number;
}

export interface Report extends PricesDate {
  /** The time zone of the days and hours. */
  readonly zone: string;
  readonly totals: Totals;
  readonly projects: readonly Group[];
  readonly models: readonly Group[];
  readonly archives: readonly Group[];
  readonly sources: readonly string[];
  /** Null when nothing has a time. */
  readonly span: Span | null;
  readonly promptsByProject: readonly Slice[];
  readonly costByModel: readonly Slice[];
  readonly hours: readonly Hour[];
  readonly failingCommands: readonly FailingCommand[];
  readonly editedFiles: readonly EditedFile[];
  /** By cost, then by prompts. */
  readonly topSessions: readonly TopSession[];
}

const LIMITS = { rows: 8, characters: 300 };

/** The size of the result does not grow with the entries, only with the projects and models. */
export async function readReport(scope: Scope): Promise<Report> {
  // The failures are sorted into groups here while DuckDB counts the rest.
  const [failing, figures] = await Promise.all([failingCommands(scope, LIMITS.rows), readFigures(scope)]);
  return { ...figures, failingCommands: failing.map((row) => ({ ...row, command: shortened(row.command) })) };
}

async function readFigures(scope: Scope): Promise<Omit<Report, 'failingCommands'>> {
  const span = await spanOf(scope);
  const slices = (key: string, value: string, kind: string): Promise<Slice[]> =>
    scope.rows(
      `SELECT strftime(date_trunc($period, local_time), '%Y-%m-%d') AS start, ${key} AS key, ${value} AS value,
         ${ESTIMATED_CALLS} AS estimated_calls
       FROM facts WHERE kind = $kind AND occurred_at IS NOT NULL GROUP BY ALL HAVING value > 0 ORDER BY ALL`,
      { period: span?.period ?? 'day', kind },
    );
  const { total, sources } = await overall(scope);
  const { archive } = scope;
  return {
    zone: scope.zone,
    totals: total,
    ...(await pricesDateOf([total], scope.pricesDate)),
    projects: await groups(scope, ['project']),
    models: await groups(scope, ['model']),
    archives:
      archive === null || sources.length === 0
        ? await groups(scope, ['archive'])
        : [{ key: archive, archive, ...total }],
    sources,
    span,
    promptsByProject: await slices('project', 'count(*)', 'prompt'),
    costByModel: await slices('model', sumOf('estimated_cost_usd'), 'usage'),
    hours: await scope.rows(
      `SELECT isodow(local_time) AS weekday, hour(local_time) AS hour, count(*) AS prompts
       FROM facts WHERE kind = 'prompt' AND occurred_at IS NOT NULL GROUP BY ALL ORDER BY ALL`,
    ),
    editedFiles: await scope.rows(
      `SELECT ${cut('path')} AS path, project, ${EDIT_TOTALS}
       FROM facts WHERE ${IS_MADE_EDIT} AND path IS NOT NULL GROUP BY facts.path, project
       ORDER BY edits DESC, sum(lines_added + lines_removed) DESC, 1, project LIMIT $rows`,
      LIMITS,
    ),
    topSessions: await scope.rows(
      `SELECT spent.*, ${cut(TITLE)} AS title, project, model, started_at
       FROM (SELECT session_id, count(*) FILTER (kind = 'prompt') AS prompts, ${COST_COLUMNS} FROM facts GROUP BY ALL) spent
       JOIN sessions USING (session_id)
       ORDER BY coalesce(estimated_cost_usd, 0) DESC, prompts DESC, started_at DESC, session_id LIMIT $rows`,
      LIMITS,
    ),
  };
}

function cut(text: string): string {
  return `CASE WHEN length(${text}) > $characters THEN left(${text}, $characters) || '…' ELSE ${text} END`;
}

function shortened(text: string): string {
  return withEllipsis(text, LIMITS.characters + 1);
}

/** The period is the shortest that keeps a chart to about sixty bars. */
export async function spanOf(scope: Scope): Promise<Span | null> {
  // A local time is slow to work out, and in every zone a day begins on a quarter of an hour.
  const quarters = `SELECT min(occurred_at) AS occurred_at FROM facts WHERE occurred_at IS NOT NULL
    GROUP BY floor(epoch(occurred_at) / 900)`;
  const [span] = await scope.rows<Span>(
    `SELECT min(day)::VARCHAR AS first, max(day)::VARCHAR AS last, count(*) AS active_days,
       CASE WHEN max(day) - min(day) < 62 THEN 'day' WHEN max(day) - min(day) < 62 * 7 THEN 'week'
         WHEN max(day) - min(day) < 72 * 31 THEN 'month' ELSE 'year' END AS period
     FROM (SELECT DISTINCT (${scope.localTime})::DATE AS day FROM (${quarters})) HAVING active_days > 0`,
  );
  return span ?? null;
}
