import { IS_RUN } from '../../pipeline/outcome.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import type { FilterSql } from '../filter.js';
import type { Evidence } from '../sessions/results.js';
import type { Commit } from './repository.js';
import { during, type Span, type Step, stepColumns } from './steps.js';

/** The command that made a commit. */
export interface Committer extends Step {
  readonly evidence: readonly Evidence[];
}

/** A command's time is its start, and checks may run before it commits. Some logs give its end. */
const BEFORE = 10 * 60_000;
const AFTER = 60_000;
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
  const commands = await db.rows<Step & { entry_id: string; text: string; failed: boolean }>(
    `SELECT ${stepColumns(sql)}, entry_id, text, outcome = 'failed' AS failed
     FROM _etl.own_steps JOIN _etl.shown_sessions USING (session_no)
     WHERE ${IS_RUN} AND ${when} AND regexp_matches(text, '\\b(commit|cherry-pick|revert|merge|rebase)\\b') ORDER BY time`,
    sql.parameters,
  );
  if (commands.length === 0) return found;
  const printed = await db.rows<{ entry_id: string; commit: string; subject: string }>(
    `SELECT entry_id, "commit", subject FROM commits WHERE ${when}`,
  );
  for (const commit of commits) {
    const near = commands.filter(({ time }) => spansOf(commit).some(([from, to]) => time >= from && time <= to));
    const candidates = near.map(({ entry_id, text, failed, ...step }) => {
      const own = printed.filter((row) => row.entry_id === entry_id);
      // A quiet commit prints nothing.
      const isTyped = !failed && commit.subject.length >= SHORTEST_SUBJECT && commitsWith(text, commit.subject);
      const evidence: Evidence[] = [];
      if (own.some((row) => commit.hash.startsWith(row.commit))) evidence.push('hash');
      if (isTyped || own.some(({ subject }) => subject === commit.subject)) evidence.push('message');
      return { ...step, evidence };
    });
    const best =
      candidates.find(({ evidence }) => evidence.includes('hash')) ??
      candidates.findLast(({ evidence, time }) => evidence.length > 0 && time <= commit.authored + AFTER);
    if (best) found.set(commit, best);
  }
  return found;
}

function commitsWith(command: string, subject: string): boolean {
  const unquoted = (text: string): string => text.replace(/[\\'"]/g, '');
  return /\bgit\b[^\n]{0,300} (?:commit|merge) /.test(command) && unquoted(command).includes(unquoted(subject));
}
