// A failure alone does not say which of its words was wrong. So each word is put to the project's other runs: it
// makes a lesson if runs with it mostly fail in this way, or if runs never do once it is added.
import { groupBy } from '../../pipeline/lists.js';
import { remembered } from '../remembered.js';
import { type Call, isFlag, likeness, nameOf, PROSE, shapeOf } from './calls.js';
import {
  groupsOf,
  isCodeFinding,
  LEAST_SESSIONS,
  placeOf,
  recurrenceOf,
  type Step,
  sessionsOf,
} from './project-steps.js';
import type { CommandLesson } from './results.js';

/** One call of a step's line. */
interface Run {
  readonly step: Step;
  readonly call: Call;
}

/** A failure, and a run that may have been made in its place. */
interface Pair {
  readonly failed: Run;
  readonly next: Run;
}

interface Finding extends Pick<CommandLesson, 'program' | 'with' | 'without'> {
  readonly failures: readonly Run[];
  readonly example: Pair;
}

/** How many commands after a failure may be another try at it. */
export const MOST_TRIES = 6;
/** Another program that has this share of a failure's words does the same job. */
const SAME_JOB = 0.3;
/** A run from elsewhere in the history must be nearly the failure itself. */
const NEARLY_SAME = 0.8;
/** These choose which tests run. A run that leaves out the test that failed is no better form. */
const SELECTS_TESTS = /^--?(?:run|skip|k|t|g|m|filter|grep|tests?|test-?name-?pattern|exclude|ignore|deselect|only)$/i;
/** Nor is one that overrides the guard that stopped it. */
const OVERRIDES = /^--(?:no-verify|force[\w-]*)$/;

const sessionsIn = (runs: readonly Run[]): number => sessionsOf(runs.map(({ step }) => step));
const sessionsWith = (pairs: readonly Pair[]): number => sessionsIn(pairs.map(({ failed }) => failed));
const runsOf = (step: Step): Run[] => step.calls().map((call) => ({ step, call }));

/** Finds the lessons among the steps of one project, and remembers which failures they account for. */
export class CommandLessons {
  readonly explained = new Set<Step>();
  /** The runs of a program that worked, with any further subcommands. */
  readonly #passedRuns: (program: string) => Run[];

  constructor(steps: readonly Step[]) {
    this.#passedRuns = runsByProgram(steps.filter(({ worked, text }) => worked && text !== null));
  }

  /** `failures` all have one error. */
  from(failures: readonly Step[]): CommandLesson[] {
    const lessons: CommandLesson[] = [];
    const byName = groupBy(failures.flatMap(suspectsOf), ({ call }) => nameOf(call));
    for (const all of byName.values()) {
      for (;;) {
        const runs = all.filter(({ step }) => !this.explained.has(step));
        if (sessionsIn(runs) < LEAST_SESSIONS) break;
        const finding =
          this.#wrongArgument(runs, isNamed) ??
          this.#missingSetting(runs, all) ??
          this.#wrongProgram(runs) ??
          this.#wrongArgument(runs, mayBeMistyped);
        if (!finding) break;
        const steps = [...new Set(finding.failures.map(({ step }) => step))];
        for (const step of steps) this.explained.add(step);
        const { failed, next } = finding.example;
        lessons.push({
          program: finding.program,
          with: finding.with,
          without: finding.without,
          failed: failed.call.text,
          worked: next.call.text,
          ...recurrenceOf(steps),
          worked_at: placeOf(next.step),
        });
      }
    }
    return lessons;
  }

  #wrongArgument(runs: readonly Run[], isSuspect: (arg: string, run: Run) => boolean): Finding | undefined {
    for (const [program, ofProgram] of recurring(runs, ({ call }) => [call.program])) {
      for (const [arg, failures] of recurring(ofProgram, (run) => run.call.args.filter((one) => isSuspect(one, run)))) {
        const passed = this.#passedRuns(program);
        const named = failures.some((run) => isNamed(arg, run));
        if (
          !mostlyFails(
            failures,
            passed.filter(({ call }) => call.args.includes(arg)),
            named,
          )
        )
          continue;
        const lacksIt = ({ next }: Pair): boolean => next.step.worked && !next.call.args.includes(arg);
        const tries = failures.flatMap(triesAfter).filter(lacksIt);
        // Without a word from the error, a call with another operand may be other work.
        const least = named ? 0 : NEARLY_SAME;
        const example =
          closest(tries.filter(isSameProgram), least) ??
          closest(tries, Math.max(least, SAME_JOB)) ??
          (named ? agreedOn(tries) : undefined) ??
          closest(
            passed.flatMap((next) => failures.slice(0, 1).map((failed) => ({ failed, next }))).filter(lacksIt),
            NEARLY_SAME,
          );
        if (example) return { program, with: arg, without: null, failures, example };
      }
    }
    return undefined;
  }

  #missingSetting(runs: readonly Run[], all: readonly Run[]): Finding | undefined {
    const tries = runs
      .flatMap((failed) => triesAfter(failed).filter(isSameProgram).slice(0, 1))
      .filter(keepsOperands)
      .filter((pair) => !evades(pair));
    const added = groupsOf(tries, ({ failed, next }) =>
      next.call.settings.filter((one) => !failed.call.settings.includes(one)),
    );
    // Of settings that are added together, the one that the error names tells most.
    const isInError = (setting: string): number => Number(runs.some(({ step }) => step.error?.includes(setting)));
    for (const [setting, pairs] of [...added].sort(([a], [b]) => isInError(b) - isInError(a))) {
      if (sessionsWith(pairs) < LEAST_SESSIONS || all.some(({ call }) => call.settings.includes(setting))) continue;
      const example = closest(
        pairs.filter(({ next }) => next.step.worked),
        0,
      );
      if (!example) continue;
      const { program } = example.failed.call;
      const failures = runs.filter(({ call }) => call.program === program);
      if (sessionsIn(failures) >= LEAST_SESSIONS) return { program, with: null, without: setting, failures, example };
    }
    return undefined;
  }

  #wrongProgram(runs: readonly Run[]): Finding | undefined {
    const suspects = runs.filter((run) => !isCodeFinding(run.step) && (!run.call.onlyReads || isMissing(run)));
    const programOf = (run: Run): string[] => (isMissing(run) ? run.call.program.split(' ', 1) : [run.call.program]);
    for (const [program, failures] of recurring(suspects, programOf)) {
      if (!mostlyFails(failures, this.#passedRuns(program), failures.some(isMissing))) continue;
      const tries = failures.flatMap(triesAfter).filter((pair) => pair.next.step.worked && !isSameProgram(pair));
      const example = closest(tries.filter(takesOver), SAME_JOB) ?? agreedOn(tries);
      if (example) return { program, with: null, without: null, failures, example };
    }
    return undefined;
  }
}

/** Only the lines that hold a program's words are read, and its subcommands share the search for its name. */
function runsByProgram(steps: readonly Step[]): (program: string) => Run[] {
  const naming = remembered((name: string) => steps.filter(({ text }) => text?.includes(name)));
  return remembered((program) => {
    const [name = '', ...subcommands] = program.split(' ');
    const start = `${program} `;
    return naming(name)
      .filter(({ text }) => subcommands.every((word) => text?.includes(word)))
      .flatMap(runsOf)
      .filter(({ call }) => call.program === program || call.program.startsWith(start));
  });
}

/** The calls of a line that may be the one that failed. */
function suspectsOf(step: Step): Run[] {
  const runs = runsOf(step);
  const named = runs.filter((run) => isMissing(run) || run.call.args.some((arg) => isNamed(arg, run)));
  return named.length > 0 ? named : runs.filter(({ call }) => !call.onlyReads);
}

/** The groups that are in enough sessions, the widest first. */
function recurring(runs: readonly Run[], keysOf: (run: Run) => readonly string[]): Map<string, Run[]> {
  const groups = [...groupsOf(runs, keysOf)].filter(([, group]) => sessionsIn(group) >= LEAST_SESSIONS);
  return new Map(groups.sort(([, a], [, b]) => sessionsIn(b) - sessionsIn(a)));
}

/** @param named The error itself names what is wrong, which outweighs a pass that a pipe may have made up. */
function mostlyFails(failures: readonly Run[], passed: readonly Run[], named: boolean): boolean {
  return passed.filter(({ call }) => !(named && call.masked)).length * 2 < failures.length;
}

/** The error names this flag, or its letter. */
function isNamed(arg: string, { step }: Run): boolean {
  if (!isFlag(arg) || isCodeFinding(step)) return false;
  const words: readonly string[] = step.error?.match(/[\w-]+/g) ?? [];
  return (
    words.includes(arg) ||
    (/\b(?:option|flag|switch)\b/i.test(step.error ?? '') && words.includes(arg.replace(/^-+/, '')))
  );
}

/** A check fails for what is in its files, and a search for what is not, however well they are named. */
function mayBeMistyped(arg: string, { step, call }: Run): boolean {
  return arg !== PROSE && arg !== 'N' && !call.isCheck && !call.onlyReads && !isCodeFinding(step);
}

function isMissing({ step, call }: Run): boolean {
  const error = step.error ?? '';
  const [program = ''] = call.program.split(' ');
  const parts = error.split(/: |'/).map((part) => part.trim());
  return /not found|not recognized/.test(error) ? parts.includes(program) : parts.at(-1) === program;
}

/** What was run next without that error. After an edit, or once the same call works, a pass says nothing of the form. */
function triesAfter(failed: Run): Pair[] {
  const { session, at, turn, errorKey } = failed.step;
  const pairs: Pair[] = [];
  for (const step of session.steps.slice(at + 1, at + 1 + MOST_TRIES)) {
    if (step.kind === 'edit' || step.turn > turn + 1) break;
    if (step.errorKey === errorKey || !(step.worked || step.failed)) continue;
    const runs = runsOf(step);
    if (runs.some(({ call }) => call.text === failed.call.text)) return pairs.filter(isSameProgram);
    pairs.push(...runs.map((next) => ({ failed, next })));
  }
  return pairs;
}

function isSameProgram({ failed, next }: Pair): boolean {
  return failed.call.program === next.call.program;
}

function evades({ failed, next }: Pair): boolean {
  const added = next.call.settings.filter((one) => !failed.call.settings.includes(one));
  return added.some((one) => OVERRIDES.test(one) || (next.call.isCheck && SELECTS_TESTS.test(one)));
}

function keepsOperands({ failed, next }: Pair): boolean {
  return failed.call.args.every((arg) => isFlag(arg) || next.call.args.includes(arg));
}

/** Looking for a program, or installing it, is not running it. */
function takesOver({ failed, next }: Pair): boolean {
  const isAside = ({ onlyReads, program }: Call): boolean => onlyReads || /^command$| (?:install|add)\b/.test(program);
  return isAside(failed.call) || !isAside(next.call);
}

/** Of the first fitting try after each failure, the one that is most like its failure. */
function closest(pairs: readonly Pair[], least: number): Pair | undefined {
  const scoreOf = ({ failed, next }: Pair): number => likeness(failed.call, next.call);
  const fitting = pairs.filter(
    (pair) => shapeOf(pair.failed.call) !== shapeOf(pair.next.call) && scoreOf(pair) >= least,
  );
  return firstTries(fitting).sort((a, b) => scoreOf(b) - scoreOf(a))[0];
}

function firstTries(pairs: readonly Pair[]): Pair[] {
  return pairs.filter(({ failed }, at) => failed !== pairs[at - 1]?.failed);
}

/** A program with nothing in common with the failure counts if it is what several sessions turned to first. */
function agreedOn(tries: readonly Pair[]): Pair | undefined {
  const groups = groupBy(firstTries(tries.filter(takesOver)), ({ next }) => next.call.program);
  return [...groups.values()].find((pairs) => sessionsWith(pairs) >= LEAST_SESSIONS)?.[0];
}
