import { UserError } from '../../pipeline/errors.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { numbered } from '../../sinks/duckdb/engine.js';
import { type Filter, type FilterSql, filterSql } from '../filter.js';
import type { SessionLabel } from '../sessions/results.js';
import { LABEL_COLUMNS, labelOf } from '../sessions/session-label.js';
import { stepsOf, WORKED } from '../sessions/session-steps.js';
import { COMMAND_CHARACTERS } from './command-line.js';
import { type Candidate, ERROR_TEXT, findCandidates } from './error-sessions.js';
import { LINE_CHARACTERS, resemblance, type Signature, signatureOf } from './error-signature.js';
import { fixAttemptsOf, type Step } from './fix-attempts.js';
import type { Fix, FixOutcome, FixStep } from './results.js';

interface Row extends Omit<Step, 'hasErrorText'>, Omit<FixStep, 'command'> {
  readonly session_no: number;
  readonly entry_id: string;
  readonly occurred_at: string | null;
  /** Lines that may be the error, joined. */
  readonly lines: string | null;
  readonly in_filter: boolean;
}

const SESSIONS_AT_ONCE = 16;
/** Sessions that are read in search of each fix asked for. */
const SESSIONS_PER_FIX = 7;
const MOST_STEPS = 20;
const MOST_LINES = 20;
const DIFF_CHARACTERS = 4000;
const ANSWER_CHARACTERS = 1000;
const OUTCOMES: readonly FixOutcome[] = ['passed', 'changed', 'untested'];

/**
 * What followed an error before: exact matches before similar ones, then proven fixes, then the latest.
 * `error` is a line or a whole log. An error that nothing followed gives no row.
 */
export async function findFixes(db: Database, error: string, filter: Filter, limit: number): Promise<Fix[]> {
  if (error.trim() === '') throw new UserError('Give the error: as an argument, or on stdin.');
  const signature = signatureOf(error);
  if (signature.lines.length === 0) return [];
  // The filter is for the error's first showing. A later one must still be seen, or it would pass for a fix.
  const all = await findCandidates(db, signature, { ...filter, kinds: [], to: null });
  const candidates = all.filter(({ first }) => filter.to === null || first * 1000 < filter.to);
  const sql = await filterSql(db, { ...filter, projects: [], withoutProjects: [] });
  const found: Scored[] = [];
  // The first sessions mostly settle it, so the batches start small.
  const end = Math.min(candidates.length, limit * SESSIONS_PER_FIX);
  for (let at = 0, size = limit; at < end; at += size, size *= 2) {
    size = Math.min(size, SESSIONS_AT_ONCE, end - at);
    found.push(...(await fixesIn(db, candidates.slice(at, at + size), signature, sql)));
    if (found.filter(({ fix }) => isProven(fix)).length >= limit) break;
  }
  return found
    .sort(byMerit)
    .slice(0, limit)
    .map(({ fix }) => fix);
}

interface Scored {
  readonly fix: Fix;
  readonly score: number;
}

/** The command passed with nothing done to it, which has little to teach. */
function passedUnchanged({ steps, rerun, command }: Fix): boolean {
  return steps.length === 0 && rerun?.command === command;
}

function isProven(fix: Fix): boolean {
  return fix.outcome === 'passed' && !fix.partial && !passedUnchanged(fix);
}

function byMerit(a: Scored, b: Scored): number {
  return (
    Number(a.fix.partial) - Number(b.fix.partial) ||
    b.score - a.score ||
    Number(passedUnchanged(a.fix)) - Number(passedUnchanged(b.fix)) ||
    OUTCOMES.indexOf(a.fix.outcome) - OUTCOMES.indexOf(b.fix.outcome) ||
    (b.fix.occurred_at ?? '').localeCompare(a.fix.occurred_at ?? '')
  );
}

async function fixesIn(
  db: Database,
  candidates: readonly Candidate[],
  signature: Signature,
  sql: FilterSql,
): Promise<Scored[]> {
  const anchors = [...new Set(signature.lines.flatMap((line) => line.anchors))];
  const sessionNos = candidates.map(({ sessionNo }) => sessionNo);
  const places = candidates.flatMap(({ sessionNo, seqs }) => [...seqs].map((seq) => `${sessionNo} ${seq}`));
  const rows = await db.rows<Row>(
    `SELECT session_no, entry_id, seq, turn, occurred_at, kind, status, exit_code, path, tool AS change, lines_added,
       lines_removed, subagent, outcome = 'failed' AS failed, ${WORKED} AS worked, coalesce(${sql.entry}, false) AS in_filter,
       left(diff, ${DIFF_CHARACTERS}) AS diff,
       CASE WHEN kind = 'command' THEN left(text, ${COMMAND_CHARACTERS})
         WHEN kind IN ('answer', 'result') THEN left(text, ${ANSWER_CHARACTERS}) END AS text,
       CASE WHEN list_contains($places, concat(session_no, ' ', seq)) THEN ${likelyLines(anchors.length)} END AS lines
     FROM ${stepsOf(sessionNos)}
     WHERE kind NOT IN ('usage', 'file_view', 'thought', 'plan') ORDER BY seq`,
    { ...sql.parameters, places, ...numbered('anchor', anchors) },
  );
  const sessions = await db.rows<SessionLabel & { session_no: number }>(
    `SELECT session_no, ${LABEL_COLUMNS} FROM _etl.shown_sessions WHERE session_no IN (${sessionNos.join(', ')})`,
  );
  return sessions.flatMap((session) => {
    const steps = rows
      .filter(({ session_no }) => session_no === session.session_no)
      .map((row) => {
        const match = row.lines ? resemblance(signature, row.lines.split('\n')) : null;
        return { ...row, match, hasErrorText: match !== null };
      });
    return fixAttemptsOf(steps).flatMap(({ error, outcome, remedies, rerun, answer }) => {
      if (!error.match || !error.in_filter) return [];
      const { entry_id, seq, occurred_at, kind, status, exit_code, text, match } = error;
      const fix: Fix = {
        ...labelOf(session),
        entry_id,
        seq,
        occurred_at,
        kind,
        error: match.line,
        partial: match.partial,
        command: text,
        status,
        exit_code,
        outcome,
        steps: remedies.slice(-MOST_STEPS).map(fixStep),
        steps_omitted: Math.max(0, remedies.length - MOST_STEPS),
        rerun: rerun && fixStep(rerun),
        answer: answer?.text ?? null,
      };
      return { fix, score: match.score };
    });
  });
}

/** SQL for the lines of an entry that hold the most anchors, so that a long log never leaves DuckDB. */
function likelyLines(anchors: number): string {
  const held = Array.from({ length: anchors }, (_, n) => `contains(lower(line), lower($anchor${n}))::INTEGER`).join(
    ' + ',
  );
  return `array_to_string([likely.line FOR likely IN list_sort([
    {lack: -(${held}), line: left(line, ${LINE_CHARACTERS})} FOR line IN string_split(${ERROR_TEXT}, chr(10))
  ])[:${MOST_LINES}] IF likely.lack < 0], chr(10))`;
}

function fixStep(row: Row): FixStep {
  const { seq, kind, text, status, exit_code, path, change, lines_added, lines_removed, diff, subagent } = row;
  return { seq, kind, command: text, status, exit_code, path, change, lines_added, lines_removed, diff, subagent };
}
