import { IS_MADE_EDIT, IS_RUN } from '../../pipeline/outcome.js';
import { slashed } from '../../pipeline/paths/logged-paths.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import type { FilterSql } from '../filter.js';
import type { Evidence } from '../sessions/results.js';
import { stepsOf } from '../sessions/session-steps.js';
import type { Commit } from './repository.js';
import { during, type Span, type Step, stepColumns } from './steps.js';

/** The command that made a commit. */
export interface Committer extends Step {
  readonly evidence: readonly Evidence[];
}

/** A command's time is its start, and checks may run before it commits. Some logs give its end. */
const BEFORE = 10 * 60_000;
const AFTER = 60_000;
/** The share of a pull request's files that makes it a session's own. */
const LEAST_EDITED = 0.25;
const LONGEST_CALL = 60 * 60_000;
/** A shorter subject, such as `wip`, may be anywhere in a command. */
const SHORTEST_SUBJECT = 10;

/** A rebase changes the hash, and keeps the subject and the author's date. */
export async function findCommitters(
  db: Database,
  sql: FilterSql,
  commits: readonly Commit[],
): Promise<Map<Commit, Committer>> {
  const found = new Map<Commit, Committer>();
  if (commits.length === 0) return found;
  const spansOf = ({ authored, committed }: Commit): Span[] =>
    [authored, committed].map((time) => [time - BEFORE, time + AFTER]);
  const when = during(commits.flatMap(spansOf));
  const commands = await db.rowsApart<Step & { entry_id: string; text: string; failed: boolean }>(
    `SELECT ${stepColumns(sql)}, entry_id, text, outcome = 'failed' AS failed
     FROM _etl.own_steps JOIN _etl.shown_sessions USING (session_no)
     WHERE ${IS_RUN} AND ${when} AND regexp_matches(text, '\\b(commit|cherry-pick|revert|merge|rebase)\\b') ORDER BY time`,
    sql.parameters,
  );
  const mergers = await workOfMergers(db, commands);
  const printed =
    commands.length === 0
      ? []
      : await db.rowsApart<{ entry_id: string; commit: string; subject: string }>(
          `SELECT entry_id, "commit", subject FROM commits WHERE ${when}`,
        );
  for (const commit of commits) {
    const near = commands.filter(({ time }) => spansOf(commit).some(([from, to]) => time >= from && time <= to));
    const candidates = near.map(({ entry_id, text, failed, ...step }) => {
      const own = printed.filter((row) => row.entry_id === entry_id);
      // A quiet commit prints nothing.
      const isTyped = !failed && commit.subject.length >= SHORTEST_SUBJECT && commitsWith(text, commit.subject);
      const isSquashed = mergesOwn(
        text,
        commit,
        mergers.find(({ session_no }) => session_no === step.session_no),
      );
      const evidence: Evidence[] = [];
      if (own.some((row) => commit.hash.startsWith(row.commit))) evidence.push('hash');
      if (isTyped || isSquashed || own.some(({ subject }) => subject === commit.subject)) evidence.push('message');
      return { ...step, evidence };
    });
    const best =
      candidates.find(({ evidence }) => evidence.includes('hash')) ??
      candidates.findLast(({ evidence, time }) => evidence.length > 0 && time <= commit.authored + AFTER);
    if (best) found.set(commit, best);
  }
  const others = commits.filter((commit) => !found.has(commit));
  return new Map([...found, ...(await findReporters(db, sql, others))]);
}

/** A sub-agent's own steps may not be logged. A call that began before a commit existed, and ends with its hash, made it. */
async function findReporters(db: Database, sql: FilterSql, commits: readonly Commit[]): Promise<[Commit, Committer][]> {
  if (commits.length === 0) return [];
  const spanOf = ({ committed }: Commit): Span => [committed - LONGEST_CALL, committed];
  const calls = await db.rowsApart<Step & { hashes: string[] }>(
    `SELECT ${stepColumns(sql)}, regexp_extract_all(output, '\\b[0-9a-f]{7,40}\\b') AS hashes
     FROM _etl.own_steps JOIN _etl.shown_sessions USING (session_no)
     WHERE kind = 'tool' AND ${during(commits.map(spanOf))} AND contains(lower(output), 'commit') ORDER BY time`,
    sql.parameters,
  );
  return commits.flatMap((commit): [Commit, Committer][] => {
    const call = calls.findLast(
      ({ time, hashes }) => time <= commit.committed && hashes.some((hash) => commit.hash.startsWith(hash)),
    );
    return call ? [[commit, { ...call, evidence: ['hash'] }]] : [];
  });
}

/** What ties a session to a pull request. To merge someone else's is not to write it. */
interface OwnWork {
  readonly session_no: number;
  /** What `gh pr create` printed. */
  readonly opened: string;
  readonly edited: readonly string[];
}

async function workOfMergers(db: Database, commands: readonly (Step & { text: string })[]): Promise<OwnWork[]> {
  const mergers = new Set(commands.flatMap(({ session_no, text }) => (text.includes('gh pr merge') ? session_no : [])));
  if (mergers.size === 0) return [];
  return db.rowsApart(
    `SELECT session_no, coalesce(string_agg(output, ' ') FILTER (${IS_RUN} AND contains(text, 'gh pr create')), '') AS opened,
       coalesce(list(DISTINCT path) FILTER (${IS_MADE_EDIT} AND path IS NOT NULL), []) AS edited
     FROM ${stepsOf(mergers)} GROUP BY session_no`,
  );
}

/** GitHub ends the subject of a squash with the pull request's number. */
function mergesOwn(command: string, { subject, files }: Commit, work: OwnWork | undefined): boolean {
  const number = /\(#(\d+)\)$/.exec(subject)?.[1];
  const has = (text: string, lead: string): boolean => new RegExp(`${lead}${number}\\b`).test(text);
  if (!work || number === undefined || !has(command, 'gh pr merge ')) return false;
  const edited = files.filter(({ path }) => work.edited.some((own) => `/${slashed(own)}`.endsWith(`/${path}`)));
  return has(work.opened, '/pull/') || edited.length >= Math.max(1, LEAST_EDITED * files.length);
}

function commitsWith(command: string, subject: string): boolean {
  const unquoted = (text: string): string => text.replace(/[\\'"]/g, '');
  return /\bgit\b[^\n]{0,300} (?:commit|merge) /.test(command) && unquoted(command).includes(unquoted(subject));
}
