import { bareLine } from '../../pipeline/commands/command-line.js';
import { groupBy } from '../../pipeline/lists.js';
import { IS_RUN } from '../../pipeline/outcome.js';
import { errorKey } from '../commands/error-signature.js';
import { remembered } from '../remembered.js';
import type { Scope } from './stats-scope.js';

/** The failures of one project that have the same error, or the same command where no error tells them apart. */
export interface FailingCommand {
  /** The one that failed most often in this way, without a leading `cd` or a trailing `2>&1 | tail`. */
  readonly command: string;
  /** How many other commands failed in this way. */
  readonly other_commands: number;
  /** The line as that command printed it last. */
  readonly error: string | null;
  readonly project: string | null;
  /** Of all those commands, however they ended. */
  readonly runs: number;
  readonly failures: number;
}

interface Runs {
  readonly text: string;
  readonly project: string | null;
  readonly times: number;
}

type BareRuns = Runs & { readonly command: string };

/** The most frequent come first, and then the latest. */
export async function failingCommands(scope: Scope, limit: number): Promise<FailingCommand[]> {
  const rows = await scope.rows<Runs & { error: string | null }>(
    `SELECT text, project, error, count(*) AS times FROM facts WHERE ${IS_RUN} AND failed AND text IS NOT NULL
     GROUP BY ALL ORDER BY max(occurred_at) DESC, text, project, error`,
  );
  const failures = rows.map((row) => ({ ...row, command: bareLine(row.text).command }));
  const keyOf = remembered((error: string) => errorKey(error));
  // A failure in one project says nothing about another.
  const groups = mostFrequent(failures, ({ project, error, command }) =>
    JSON.stringify([project, (error && keyOf(error)) || [command]]),
  ).slice(0, limit);
  if (groups.length === 0) return [];

  const runs = await runsOf(scope, groups.flat());
  return groups.flatMap((group) => {
    const commands = new Set(group.map(({ command }) => command));
    const chief = mostFrequent(group, ({ command }) => command)[0]?.[0];
    if (!chief) return [];
    const { command, error, project } = chief;
    const own = runs.filter((run) => run.project === project && commands.has(run.command));
    return { command, other_commands: commands.size - 1, error, project, runs: timesOf(own), failures: timesOf(group) };
  });
}

/** The runs whose line holds one of these commands, which spares reading every other line. */
async function runsOf(scope: Scope, failures: readonly BareRuns[]): Promise<BareRuns[]> {
  const rows = await scope.rows<Runs>(
    `FROM (SELECT text, project, count(*) AS times FROM facts
       WHERE ${IS_RUN} AND list_contains($projects, coalesce(project, '')) GROUP BY ALL)
     SEMI JOIN (SELECT unnest($commands) AS command) ON contains(text, command)`,
    {
      commands: [...new Set(failures.map(({ command }) => command))],
      projects: [...new Set(failures.map(({ project }) => project ?? ''))],
    },
  );
  return rows.map((row) => ({ ...row, command: bareLine(row.text).command }));
}

function mostFrequent<Row extends Runs>(rows: readonly Row[], keyOf: (row: Row) => string): Row[][] {
  return [...groupBy(rows, keyOf).values()]
    .map((group) => ({ group, times: timesOf(group) }))
    .sort((a, b) => b.times - a.times)
    .map(({ group }) => group);
}

function timesOf(rows: readonly Runs[]): number {
  return rows.reduce((sum, { times }) => sum + times, 0);
}
