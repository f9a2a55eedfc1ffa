import { UserError } from '../../pipeline/errors.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { EXCERPTS } from '../excerpts.js';
import { type Filter, type FilterSql, filterSql } from '../filter.js';
import type { EntryMark, SessionLabel } from '../sessions/results.js';
import { LABEL_COLUMNS } from '../sessions/session-label.js';
import { COMMAND_OUTCOME, entriesOf } from '../sessions/session-steps.js';
import { DIFF_IS_PLACED } from '../transcript/entries.js';
import { findErrorLines } from './error-lines.js';
import { findCandidates, type LikelySession } from './error-sessions.js';
import { type Signature, signaturesOf } from './error-signature.js';
import { type FixAttempt, fixAttemptsOf, STEP_COLUMNS, stepsAfter, type TracedStep } from './fix-attempts.js';
import { cureOf } from './fix-cure.js';
import { isSameRun } from './fix-reruns.js';
import type { Resemblance } from './resemblance.js';
import type { Fix, FixOutcome, FixStep } from './results.js';

interface TimedStep extends TracedStep {
  readonly time: number | null;
  readonly in_filter: boolean;
}

/** Enough of an attempt to rank it. The rest is read only for those that are returned. */
interface RankedAttempt extends FixAttempt<TimedStep> {
  readonly sessionNo: number;
  readonly match: Resemblance;
}

interface StepDetails extends Omit<FixStep, 'command'>, EntryMark {
  readonly text: string | null;
}

/** Sessions that are read in search of each fix asked for. */
const SESSIONS_PER_FIX = 7;
/** How many of a session's latest entries with the error's words are read first. Each further round reads four times as many. */
const FIRST_ROUND = 256;
const MOST_STEPS = 20;
/** The cure is looked for among this many steps at each end of an attempt. */
const MOST_WEIGHED = 50;
const OUTCOMES: readonly FixOutcome[] = ['passed', 'changed', 'untested'];

/**
 * What followed an error before: exact matches before similar ones, then proven fixes, then the latest.
 * `error` is a line or a whole log. A log's later diagnostics count only if its cause has no exact match.
 * An error that nothing followed gives no row.
 */
export async function findFixes(db: Database, error: string, filter: Filter, limit: number): Promise<Fix[]> {
  if (error.trim() === '') throw new UserError('Give the error: as an argument, or on stdin.');
  let chosen: RankedAttempt[] = [];
  for (const signature of signaturesOf(error)) {
    const best = await bestAttempts(db, signature, filter, limit);
    const isExact = best.some(({ match }) => !match.partial);
    if (isExact || chosen.length === 0) chosen = best;
    if (isExact) break;
  }
  const fixes: Fix[] = [];
  for (const found of chosen) fixes.push(await describe(db, found));
  // Beside a cure that is known to work, steps that nothing ties to the error are only noise.
  const isCured = fixes.some(({ outcome, partial, cure }) => outcome === 'passed' && !partial && cure.length > 0);
  return isCured ? fixes.filter((fix) => !isGuess(fix)) : fixes;
}

function isGuess({ outcome, cure, partial, kind }: Fix): boolean {
  return outcome === 'untested' && cure.length === 0 && (partial || kind === 'command');
}

async function bestAttempts(
  db: Database,
  signature: Signature,
  filter: Filter,
  limit: number,
): Promise<RankedAttempt[]> {
  // The filter is for the error's first occurrence. A later one must still be seen, or it would pass for a fix.
  const all = await findCandidates(db, signature, { ...filter, kinds: [], to: null });
  const candidates = all.filter(({ first }) => filter.to === null || first * 1000 < filter.to);
  const sql = await filterSql(db, { ...filter, projects: [], withoutProjects: [] });
  let best: RankedAttempt[] = [];
  for (const [read, candidate] of candidates.slice(0, limit * SESSIONS_PER_FIX).entries()) {
    // The likeliest sessions come first, so stop once there are enough proven fixes.
    if (read >= limit && best.filter(isProven).length >= limit) break;
    best = [...best, ...(await attemptsIn(db, candidate, signature, sql, limit))].sort(bestFirst).slice(0, limit);
  }
  return best;
}

/** The same command passed on a plain retry, which shows no fix. */
function passedUnchanged({ remedies, rerun, error }: RankedAttempt): boolean {
  return remedies.length === 0 && rerun !== null && isSameRun(error.text ?? '', rerun.text ?? '');
}

function isProven(found: RankedAttempt): boolean {
  return found.outcome === 'passed' && !found.match.partial && !passedUnchanged(found);
}

function bestFirst(a: RankedAttempt, b: RankedAttempt): number {
  return (
    Number(a.match.partial) - Number(b.match.partial) ||
    b.match.score - a.match.score ||
    Number(passedUnchanged(a)) - Number(passedUnchanged(b)) ||
    Number(a.outcome === 'untested') - Number(b.outcome === 'untested') ||
    b.match.nearness - a.match.nearness ||
    OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome) ||
    (b.error.time ?? 0) - (a.error.time ?? 0)
  );
}

/** Reads a session from its end, only as far back as it takes to find `enough` proven fixes. */
async function attemptsIn(
  db: Database,
  { sessionNo, seqs }: LikelySession,
  signature: Signature,
  { entry, parameters }: FilterSql,
  enough: number,
): Promise<RankedAttempt[]> {
  const unread = [...seqs].sort((a, b) => a - b);
  const matches = new Map<number, Resemblance>();
  let found: RankedAttempt[] = [];
  for (let size = FIRST_ROUND; unread.length > 0 && found.filter(isProven).length < enough; size *= 4) {
    for (const [seq, match] of await findErrorLines(db, sessionNo, unread.splice(-size), signature))
      matches.set(seq, match);
    // Where a session has the error itself, its similar lines are other errors.
    const exact = [...matches].filter(([, { partial }]) => !partial);
    const errors = new Map(exact.length > 0 ? exact : matches);
    const errorSeqs = [...errors.keys()].sort((a, b) => a - b);
    const [first, last] = [errorSeqs[0], errorSeqs.at(-1)];
    if (first === undefined || last === undefined) continue;
    const rows = await db.rows<Omit<TimedStep, 'hasErrorText'>>(
      `SELECT ${STEP_COLUMNS}, epoch_ms(occurred_at) AS time, coalesce(${entry}, false) AS in_filter
       FROM ${stepsAfter(sessionNo, first, last)} ORDER BY seq`,
      parameters,
    );
    found = fixAttemptsOf(rows.map((row) => Object.assign(row, { hasErrorText: errors.has(row.seq) })))
      // The earliest attempt may have begun in what is still unread.
      .slice(unread.length > 0 ? 1 : 0)
      .flatMap((attempt) => {
        const match = matches.get(attempt.error.seq);
        return match && attempt.error.in_filter ? { ...attempt, sessionNo, match } : [];
      });
  }
  return found;
}

async function describe(db: Database, attempt: RankedAttempt): Promise<Fix> {
  const { sessionNo, match, error, outcome, remedies, rerun, answer } = attempt;
  const shown = remedies.slice(-MOST_STEPS);
  const weighed = remedies.filter((_, at) => at < MOST_WEIGHED || at >= remedies.length - MOST_WEIGHED);
  const seqs = [error, ...weighed, rerun, answer].flatMap((step) => step?.seq ?? []);
  const rows = await db.rows<StepDetails>(
    `SELECT entry_id, seq, occurred_at, kind, status, exit_code, ${COMMAND_OUTCOME}, path, tool AS change, lines_added, lines_removed,
       left(diff, ${EXCERPTS.fixDiff}) AS diff, ${DIFF_IS_PLACED} AS diff_is_placed,
       subagent, left(text, ${EXCERPTS.fixAnswer}) AS text
     FROM ${entriesOf(sessionNo, seqs)}`,
  );
  const detailsOf = (step: TimedStep): StepDetails => rows.find(({ seq }) => seq === step.seq) as StepDetails;
  const fixStep = (step: TimedStep): FixStep => {
    const { entry_id, occurred_at, text, seq, kind, ...details } = detailsOf(step);
    return { seq, kind, command: step.text, ...details };
  };
  const withEdit = (step: TimedStep) => ({ ...step, path: detailsOf(step).path, diff: detailsOf(step).diff });
  const cure = cureOf(
    { outcome, error: withEdit(error), remedies: weighed.map(withEdit), rerun: rerun && withEdit(rerun), answer: null },
    match.line,
  );
  const { entry_id, seq, occurred_at, kind, status, exit_code, outcome: command_outcome } = detailsOf(error);
  return {
    ...(await db.row<SessionLabel>(`SELECT ${LABEL_COLUMNS} FROM _etl.sessions WHERE session_no = ${sessionNo}`)),
    entry_id,
    seq,
    occurred_at,
    kind,
    error: match.line,
    partial: match.partial,
    command: error.text,
    status,
    exit_code,
    command_outcome,
    outcome,
    cure: cure.slice(0, MOST_STEPS).map(fixStep),
    steps: shown.map(fixStep),
    steps_omitted: remedies.length - shown.length,
    rerun: rerun && fixStep(rerun),
    answer: answer && detailsOf(answer).text,
  };
}
