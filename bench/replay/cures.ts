// Which failures had a known cure, and whether it was told. This uses neither `fix` nor `lessons`, which it judges.
import { readCommandLine, simpleCommandsOf } from '../../pipeline/commands/command-line.js';
import { groupBy } from '../../pipeline/lists.js';
import { below, lastSegment } from '../../pipeline/paths/logged-paths.js';
import { errorKey } from '../../query/commands/error-signature.js';
import type { PastSession, PastStep } from './history.js';
import type { ReplayedSession } from './replay.js';

/** A session in which an error went away. */
interface Cure {
  readonly key: string;
  readonly session: PastSession;
  /** The edits and commands after the failure, up to and with the run that passed. */
  readonly steps: readonly PastStep[];
}

export interface CurableFailure {
  readonly session: ReplayedSession;
  readonly step: PastStep;
  readonly gotCure: boolean;
}

const LEAST_SESSIONS = 2;
/** A note may cut a command short, so this much of its start names it. */
const NAMING_CHARACTERS = 30;

/** Each session's first failure with each error that two sessions of its project had cured before it began. */
export function curableFailures(sessions: readonly ReplayedSession[]): CurableFailure[] {
  const cures = groupBy(sessions.flatMap(curesIn), ({ key }) => key);
  return sessions.flatMap((session) =>
    [...groupBy(session.steps, keyOf)].flatMap(([key, [step]]) => {
      const known = (cures.get(key ?? '') ?? []).filter(
        (cure) => cure.session.ended < session.began && below(session.root, cure.session.root) !== null,
      );
      if (!step || new Set(known.map((cure) => cure.session)).size < LEAST_SESSIONS) return [];
      const gotCure = session.told.some(
        ({ step: at, text, cites }) =>
          at === step &&
          known.some((cure) => cites?.includes(cure.session.id) && cure.steps.some((done) => isNamed(done, text))),
      );
      return { session, step, gotCure };
    }),
  );
}

/** From the whole output, in which a bare assertion is told from others by its test. */
function keyOf({ kind, outcome, error, output }: PastStep): string | null {
  return kind === 'command' && outcome === 'failed' && error ? errorKey(output ?? error) : null;
}

/** A program that failed passed in that turn or the next, and not on a plain retry. */
function curesIn(session: PastSession): Cure[] {
  const steps = session.steps.filter(({ kind }) => kind === 'command' || kind === 'edit');
  return steps.flatMap((failure, at) => {
    const key = keyOf(failure);
    if (key === null) return [];
    const program = programsOf(failure).at(-1);
    const later = steps.slice(at + 1).filter(({ turn }) => turn <= failure.turn + 1);
    const end = later.findIndex((step) => step.outcome === 'passed' && programsOf(step).some((one) => one === program));
    const isRetry = end === 0 && later[0]?.text === failure.text;
    return end < 0 || isRetry ? [] : { key, session, steps: later.slice(0, end + 1) };
  });
}

/** Each program that does something, with its first two words but for flags. */
function programsOf({ text }: PastStep): string[] {
  return readCommandLine(text ?? '').actions.map((words) =>
    words
      .filter((word) => !word.startsWith('-'))
      .slice(0, 3)
      .filter((word, at) => at === 0 || /^[a-z][a-z:_-]*$/.test(word))
      .join(' '),
  );
}

function isNamed({ kind, path, text }: PastStep, note: string): boolean {
  // Up to there a note tells of the failure, whose own command and files are no cure.
  const advice = note.slice(note.search(/^(?:Next|Worked): /m) >>> 0);
  if (kind === 'edit') return path !== null && advice.includes(lastSegment(path));
  return simpleCommandsOf(readCommandLine(text ?? '').command)
    .slice(0, 1)
    .some(({ typed }) => advice.includes(typed.join(' ').slice(0, NAMING_CHARACTERS)));
}
