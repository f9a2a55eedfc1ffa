import { CHECKERS, type Checker, says } from '../../pipeline/commands/checkers.js';
import { COMMAND_CHARACTERS, readCommandLine, simpleCommandsOf } from '../../pipeline/commands/command-line.js';
import { outputLines } from '../../pipeline/commands/output-lines.js';
import { groupBy } from '../../pipeline/lists.js';
import type { Database, Parameters } from '../../sinks/duckdb/engine.js';
import { remembered } from '../remembered.js';
import type { TranscriptEntry } from '../sessions/results.js';
import { type CheckScope, checkScopes, covers, speaksFor } from './check-scope.js';
import { failedTestIn } from './code-findings.js';

/** The run that had the last word on a test, a linter, a type check or a build. */
export interface CheckState extends Pick<TranscriptEntry, 'entry_id' | 'seq' | 'status' | 'exit_code' | 'error'> {
  readonly session_no: number;
  /** The line, or only its checks if it does more. */
  readonly command: string;
  readonly outcome: 'passed' | 'failed';
  /** It passed, though neither its own exit code nor its output says so, as may be with `npm test | tail`. */
  readonly masked: boolean;
  /** It failed, and a part of it passed afterwards. */
  readonly partly_passed: boolean;
}

interface Run extends Omit<CheckState, 'command' | 'masked' | 'partly_passed'> {
  readonly text: string;
  readonly output: string | null;
  readonly folder: string | null;
}

/** What one run tells of one check. */
interface Finding {
  readonly run: Run;
  readonly check: CheckScope;
  readonly outcome: CheckState['outcome'];
  /** No exit code and no line of a known checker bears it out. */
  readonly unproven: boolean;
}

const OUTPUT_END = 6000;
/** A mistyped name, which checked nothing. */
const NO_SUCH_TASK =
  /no task \S+ found|Missing script|Script not found|No rule to make target [^,]*$|does not contain recipe|Task \S+ not found/i;

/**
 * The last state of each check in these steps, the latest first. A run has no say once a later one has done all that it did.
 * `steps` is what follows `FROM` in a query of `_etl.own_steps`, and ends in a condition. It may span the sessions of a branch.
 */
export async function readCheckStates(db: Database, steps: string, parameters: Parameters): Promise<CheckState[]> {
  return statesOf(latestFirst(await readRuns(db, steps, parameters, '0')), scopeReader());
}

/** Like `readCheckStates`, for each value of the column `part` of `steps`. Each state has the time of its run. */
export async function readCheckStatesByPart(
  db: Database,
  steps: string,
  parameters: Parameters,
): Promise<Map<number, (CheckState & { readonly ms: number | null })[]>> {
  const scopesOf = scopeReader();
  const parts = groupBy(await readRuns(db, steps, parameters, 'part'), ({ part }) => part);
  return new Map(
    [...parts].map(([part, rows]) => {
      const times = new Map(rows.map(({ run, ms }) => [run.entry_id, ms]));
      const states = statesOf(latestFirst(rows), scopesOf);
      return [part, states.map((state) => ({ ...state, ms: times.get(state.entry_id) ?? null }))];
    }),
  );
}

/** A line of commands that only `&&` joins, whose exit code hides nothing. If it passed, its output is never read. */
const HIDES_NOTHING = String.raw`NOT regexp_matches(replace(replace(text, '&&', ''), '2>&1', ''), '[|;&\n]')`;

interface RunRow {
  readonly part: number;
  readonly ms: number | null;
  readonly run: Run;
}

function readRuns(db: Database, steps: string, parameters: Parameters, part: string): Promise<RunRow[]> {
  return db.manyRows<RunRow>(
    `SELECT part, ms,
       struct_pack(session_no, entry_id, seq, status, exit_code, outcome, error, text, output, folder := project_dir) AS run
     FROM (
       SELECT ${part} AS part, session_no, entry_id, seq, epoch_ms(occurred_at) AS ms, status, exit_code, outcome, error,
         left(text, ${COMMAND_CHARACTERS}) AS text,
         CASE WHEN outcome = 'passed' AND ${HIDES_NOTHING} THEN NULL WHEN length(output) > ${2 * OUTPUT_END}
           THEN concat(left(output, ${OUTPUT_END}), chr(10), right(output, ${OUTPUT_END})) ELSE output END AS output
       FROM ${steps} AND kind = 'command' AND outcome <> 'unknown' AND text IS NOT NULL)
     JOIN _etl.sessions USING (session_no)`,
    null,
    parameters,
  );
}

/** The session that ran something last comes first. DuckDB would copy all the output twice to sort them. */
function latestFirst(rows: readonly RunRow[]): Run[] {
  const sessions = [...groupBy(rows, ({ run }) => run.session_no)].map(([sessionNo, own]) => ({
    sessionNo,
    last: own.reduce((latest, { ms }) => Math.max(latest, ms ?? latest), -Number.MAX_VALUE),
    runs: own.map(({ run }) => run).sort((a, b) => b.seq - a.seq),
  }));
  return sessions.sort((a, b) => b.last - a.last || b.sessionNo - a.sessionNo).flatMap(({ runs }) => runs);
}

function scopeReader(): (run: Run) => CheckScope[] {
  const scopesIn = remembered((folder: string | null) => remembered((line: string) => checkScopes(line, folder)));
  return ({ folder, text }) => scopesIn(folder)(text);
}

/** `runs` are the latest first. */
function statesOf(runs: readonly Run[], scopesOf: (run: Run) => CheckScope[]): CheckState[] {
  const standing: Finding[] = [];
  const settled = new Set<CheckScope>();
  /** Whether a later run overrules whatever this one may show, which spares reading its output. */
  const isSettled = (check: CheckScope): boolean => {
    if (settled.has(check)) return true;
    const isSo = standing.some((later) => !isQuietPass(later) && covers(later.check, check));
    if (isSo) settled.add(check);
    return isSo;
  };
  for (const run of runs) {
    const checks = scopesOf(run);
    if (checks.every(isSettled)) continue;
    standing.push(
      ...findingsOf(run, checks).filter(
        (earlier) => !standing.some((later) => overrules(later, earlier)) && !wasMended(earlier, standing),
      ),
    );
  }
  const failures = standing.filter(({ outcome }) => outcome === 'failed');
  const isDoubted = (found: Finding): boolean =>
    isQuietPass(found) && failures.some((failure) => covers(found.check, failure.check));
  const trusted = standing.filter((found) => !isDoubted(found));
  const byRun = groupBy(trusted, ({ run }) => run);
  return trusted.flatMap((first, at) => {
    const own = byRun.get(first.run)?.filter(({ outcome }) => outcome === first.outcome) ?? [];
    return own[0] === first ? [stateOf(first.run, own, first.outcome, trusted.slice(0, at))] : [];
  });
}

function overrules(later: Finding, earlier: Finding): boolean {
  if (!covers(later.check, earlier.check)) return false;
  // A quiet run behind a pipe says nothing of a failure whose words we would not have known again.
  return !(isQuietPass(later) && earlier.outcome === 'failed' && earlier.unproven);
}

function isQuietPass({ outcome, unproven }: Finding): boolean {
  return outcome === 'passed' && unproven;
}

/** Whether each test that a run names as failed was picked by a later run that passed. */
function wasMended({ run, check, outcome }: Finding, later: readonly Finding[]): boolean {
  if (outcome !== 'failed' || !check.purposes.includes('test')) return false;
  // A bullet lacks the file, by which a later run may have picked its test.
  const failed = outputLines(run.output ?? '')
    .flatMap(({ bare }) => failedTestIn(bare) ?? [])
    .filter(({ form }) => form !== 'bullet');
  const picks = later
    .filter((found) => found.outcome === 'passed' && !found.unproven && found.check.purposes.includes('test'))
    .flatMap(({ check: { names, paths } }) => (names.length > 0 ? names : paths))
    .map((pick) => pick.replace(/^\^|\$$/g, ''))
    .filter(Boolean);
  return failed.length > 0 && failed.every(({ name }) => picks.some((pick) => name.includes(pick)));
}

function findingsOf(run: Run, checks: readonly CheckScope[]): Finding[] {
  if (checks.length === 0 || NO_SUCH_TASK.test(run.error ?? '')) return [];
  const linesOf = remembered(outputLines);
  const saying = remembered((statement: 'fails' | 'reports' | 'passes') =>
    CHECKERS.filter((row) => linesOf(run.output ?? '').some((line) => says(row[statement], line))),
  );
  if (run.outcome === 'passed') {
    const unproven = checks.some(({ masked }) => masked) && saying('passes').length === 0;
    return checks.map((check) => ({ run, check, outcome: 'passed', unproven: unproven && check.masked }));
  }
  const speakers = [...saying('fails'), ...saying('reports')];
  const namedBy = (rows: readonly Checker[]): CheckScope[] =>
    checks.filter((check) => rows.some((row) => speaksFor(row, check)));
  // A compiler and a linter report a place alike, so a verdict tells more.
  const condemned = namedBy(saying('fails'));
  const blamed = condemned.length > 0 ? condemned : namedBy(speakers);
  // With no checker's word for it, the exit code may be that of a `grep` or a `git push` that came after.
  const endsInCheck = checks.at(-1)?.words.join(' ') === readCommandLine(run.text).actions.at(-1)?.join(' ');
  const unblamed = checks.filter(({ masked }) => speakers.length > 0 || (endsInCheck && !masked));
  const suspects = blamed.length > 0 ? blamed : unblamed;
  const before = blamed[0] ? checks.slice(0, checks.indexOf(blamed[0])).filter(({ masked }) => !masked) : [];
  return [
    ...suspects.map((check): Finding => ({ run, check, outcome: 'failed', unproven: speakers.length === 0 })),
    ...before.map((check): Finding => ({ run, check, outcome: 'passed', unproven: false })),
  ];
}

function stateOf(run: Run, own: readonly Finding[], outcome: Run['outcome'], later: readonly Finding[]): CheckState {
  const { text, output, folder, ...ending } = run;
  const [opening] = simpleCommandsOf(text).filter(({ words }) => words[0] !== 'cd');
  const opensWithCheck = opening?.words.join(' ') === own[0]?.check.words.join(' ');
  const isWhole = opensWithCheck && !text.trim().includes('\n') && readCommandLine(text).actions.length === own.length;
  const passed = outcome === 'passed';
  const isPart = (found: Finding): boolean =>
    found.outcome === 'passed' && own.some(({ check }) => !covers(found.check, check) && covers(check, found.check));
  return {
    ...ending,
    command: isWhole ? text : [...new Set(own.map(({ check }) => typed(check)))].join(' && '),
    outcome,
    error: passed ? null : run.error,
    masked: passed && own.some(({ unproven }) => unproven),
    partly_passed: !passed && later.some(isPart),
  };
}

function typed({ words }: CheckScope): string {
  return words.map((word) => (/[\s|&;<>()]/.test(word) && !/["']/.test(word) ? `'${word}'` : word)).join(' ');
}
