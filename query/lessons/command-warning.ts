import { COMMAND_CHARACTERS, readCommandLine } from '../../pipeline/commands/command-line.js';
import { amongSessions } from '../../sinks/duckdb/among-sessions.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { isAboutCode } from '../commands/code-findings.js';
import { withRootPaths } from '../commands/command-key.js';
import { type CommandRecord, commandRecord } from '../commands/command-record.js';
import { errorKey } from '../commands/error-signature.js';
import { type Filter, filterSql } from '../filter.js';
import { type Call, callsOf, isFlag, PROSE } from './calls.js';
import { CommandLessons, MOST_TRIES } from './command-lessons.js';
import { groupsOf, LEAST_SESSIONS, readSteps, type Step } from './project-steps.js';
import type { CommandLesson } from './results.js';

/** Why a command is likely to fail: it has a form that does not work, or it failed at first in each of the last sessions. */
export type CommandWarning = { readonly lesson: CommandLesson } | { readonly record: CommandRecord };

interface Failure {
  readonly session_no: number;
  readonly entry_id: string;
  readonly text: string;
  readonly error: string;
}

/** What is known to go wrong with one program. */
interface Trouble {
  /** Its failures, by each error that several sessions met. */
  readonly recurring: readonly Failure[][];
  readonly mistakes: readonly { readonly lesson: CommandLesson; isMadeBy(call: Call): boolean }[];
}

// Only the latest runs are read, so that a large project takes no longer.
const MOST_FAILURES = 2000;
const MOST_RUNS = 200;
const MOST_CALLS = 8;

/** Warns of commands that are more likely to fail than not. It keeps what it has read, so `db` must be open for reading only. */
export class CommandWarnings {
  readonly #db: Database;
  readonly #filter: Filter;
  readonly #troubles = new Map<string, Trouble>();
  #failures: Failure[] | undefined;

  constructor(db: Database, filter: Filter) {
    this.#db = db;
    this.#filter = filter;
  }

  /** @param folder Where the line is started. */
  async of(line: string, folder: string): Promise<CommandWarning | null> {
    const calls = callsOf(line, folder).filter(({ onlyReads }) => !onlyReads);
    const recurring: Failure[][] = [];
    for (const call of calls.slice(0, MOST_CALLS)) {
      const trouble = this.#troubles.get(call.program) ?? (await this.#troubleWith(call.program));
      this.#troubles.set(call.program, trouble);
      const lesson = trouble.mistakes.find(({ isMadeBy }) => isMadeBy(call))?.lesson;
      if (lesson) return { lesson };
      recurring.push(...trouble.recurring);
    }
    const wanted = withoutPaths(line);
    if (!recurring.some((group) => recurs(group.filter(({ text }) => withoutPaths(text) === wanted)))) return null;
    const record = await commandRecord(this.#db, line, folder, this.#filter);
    return record && record.sessions >= LEAST_SESSIONS ? { record } : null;
  }

  async #troubleWith(program: string): Promise<Trouble> {
    this.#failures ??= await this.#readFailures();
    const words = program.split(' ');
    const [name = ''] = words;
    const own = this.#failures
      // A program that is missing fails with any subcommand.
      .filter(
        ({ text, error }) =>
          text.includes(name) && (error.includes(name) || words.every((word) => text.includes(word))),
      )
      // What a check found in the code is long mended.
      .filter(({ error }) => !isAboutCode(error))
      .slice(0, MOST_RUNS);
    const byError = groupsOf(own, ({ error }) => [errorKey(error, { evenIfCommon: true }) ?? []].flat());
    const recurring = [...byError.values()].filter(recurs);
    if (recurring.length === 0) return { recurring, mistakes: [] };

    const steps = await this.#readAround(recurring.flat(), words);
    const finder = new CommandLessons(steps);
    const mistakes = recurring.flatMap((group) => {
      const ids = new Set(group.map(({ entry_id }) => entry_id));
      const failures = steps.filter(({ entry_id }) => ids.has(entry_id));
      return finder.from(failures).map((lesson) => ({ lesson, isMadeBy: formOf(lesson, failures) }));
    });
    return { recurring, mistakes: mistakes.filter(({ lesson, isMadeBy }) => stillFails(lesson, isMadeBy, steps)) };
  }

  async #readFailures(): Promise<Failure[]> {
    const { session, parameters } = await filterSql(this.#db, this.#filter);
    return this.#db.rows<Failure>(
      `SELECT session_no, entry_id, left(text, ${COMMAND_CHARACTERS}) AS text, error FROM _etl.shown_steps
       WHERE kind = 'command' AND outcome = 'failed' AND error IS NOT NULL AND text IS NOT NULL AND ${session}
       ORDER BY occurred_at DESC, entry_id LIMIT ${MOST_FAILURES}`,
      parameters,
    );
  }

  /** The failures, what was tried right after each, and the program's latest runs that passed. */
  async #readAround(failures: readonly Failure[], words: readonly string[]): Promise<Step[]> {
    const sql = await filterSql(this.#db, this.#filter);
    const wanted = `entry_id IN (
      SELECT entry_id FROM _etl.own_steps
      WHERE kind IN ('command', 'edit') AND ${amongSessions(failures.map(({ session_no }) => session_no))}
      QUALIFY bool_or(list_contains($failed, entry_id)) OVER (PARTITION BY session_no ORDER BY seq ROWS ${MOST_TRIES} PRECEDING)
      UNION (SELECT entry_id FROM _etl.shown_steps
        WHERE kind = 'command' AND outcome = 'passed' AND ${sql.session} AND list_bool_and(list_transform($words, lambda word: contains(text, word)))
        ORDER BY occurred_at DESC, entry_id LIMIT ${MOST_RUNS}))`;
    return readSteps(this.#db, sql, wanted, { words, failed: failures.map(({ entry_id }) => entry_id) });
  }
}

function recurs(failures: readonly Failure[]): boolean {
  return new Set(failures.map(({ session_no }) => session_no)).size >= LEAST_SESSIONS;
}

function withoutPaths(line: string): string {
  return withRootPaths(readCommandLine(line).command, () => '');
}

/** Tells the calls that make a lesson's mistake. */
function formOf(lesson: CommandLesson, failures: readonly Step[]): (call: Call) => boolean {
  const isWrong = ({ program, args, settings }: Call): boolean =>
    `${program} `.startsWith(`${lesson.program} `) &&
    (lesson.with === null || args.includes(lesson.with)) &&
    (lesson.without === null || !settings.includes(lesson.without));
  if (lesson.without === null) return isWrong;
  // A setting is mostly needed for only some of what a program is run on.
  const [first = [], ...others] = failures.flatMap((step) => step.calls().filter(isWrong)).map(operandsOf);
  const shared = first.filter((operand) => others.every((operands) => operands.includes(operand)));
  return (call) => isWrong(call) && shared.every((operand) => operandsOf(call).includes(operand));
}

function operandsOf({ args }: Call): string[] {
  return args.filter((arg) => !isFlag(arg) && arg !== PROSE).map((arg) => arg.replace(/^\.\/|\/(?:\.\.\.)?$/g, ''));
}

/** A lesson lapses once its form works, as when the missing program has been installed. */
function stillFails(lesson: CommandLesson, isWrong: (call: Call) => boolean, steps: readonly Step[]): boolean {
  const failedAt = Date.parse(lesson.places[0]?.occurred_at ?? '') || Number.NEGATIVE_INFINITY;
  // An error that names the mistake outweighs a pass that a pipe may have made up.
  const isNamed = lesson.without === null && lesson.error.includes(lesson.with ?? lesson.program);
  return !steps.some(
    (step) =>
      step.worked &&
      step.ms !== null &&
      step.ms > failedAt &&
      step.calls().some((call) => isWrong(call) && !(isNamed && call.masked)),
  );
}
