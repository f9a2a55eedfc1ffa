import { groupBy } from '../../pipeline/lists.js';
import { attemptsAt } from '../commands/fix-attempts.js';
import { cureOf } from '../commands/fix-cure.js';
import { isSameRun } from '../commands/fix-reruns.js';
import { type Call, shapeOf } from './calls.js';
import { isCodeFinding, LEAST_SESSIONS, latestOf, recurrenceOf, type Step, sessionsOf } from './project-steps.js';
import type { ErrorLesson, LessonCure } from './results.js';

/** Something that was done between an error and a run without it. */
interface Remedy extends Omit<LessonCure, 'sessions'> {
  /** Equal for the same remedy in another session. */
  readonly key: string;
  readonly failure: Step;
  /** That run passed, and did not just fail in another way. */
  readonly passed: boolean;
}

/** How many commands and edits are read after an error's last occurrence in a session. */
const MOST_STEPS = 50;
/** A file that sets a project up, as against its code. */
const SETTINGS_FILE =
  /(?:^|[\\/])(?:\.[^\\/]+|[A-Z][a-z]+file|requirements[\w-]*\.txt)$|\.(?:jsonc?|ya?ml|toml|ini|cfg|conf|env|properties|xml|mod|lock|gradle(?:\.kts)?|config\.\w+)$/;

/** `failures` all have one error. It is a lesson if the same was done about it in several sessions. */
export function errorLesson(failures: readonly Step[]): ErrorLesson | undefined {
  const remedies = [...groupBy(failures, ({ session }) => session.session_id).values()].flatMap(remediesOf);
  const [best] = [...groupBy(remedies, ({ key }) => key).values()]
    .flatMap((same) => {
      const example = same.find(({ passed }) => passed);
      const sessions = sessionsOf(same.map(({ failure }) => failure));
      return example && sessions >= LEAST_SESSIONS ? { kind: example.kind, text: example.text, sessions } : [];
    })
    .sort((a, b) => b.sessions - a.sessions);
  return best && { ...recurrenceOf(failures), command: textOf(acting(latestOf(failures))), cure: best };
}

/** `failures` are of one session. */
function remediesOf(failures: readonly Step[]): Remedy[] {
  const [first] = failures;
  if (!first) return [];
  const steps = first.session.steps.slice(first.at, (failures.at(-1) ?? first).at + MOST_STEPS);
  return attemptsAt(steps, ({ errorKey }) => errorKey === first.errorKey).flatMap((attempt): Remedy[] => {
    const { error: failure, outcome, remedies, rerun } = attempt;
    if (rerun === null) return [];
    const common = { failure, passed: outcome === 'passed' };
    // Code that was wrong and is mended stays mended.
    const edits = remedies.filter(({ kind }) => kind === 'edit');
    if (isCodeFinding(failure) && edits.length > 0) return [];
    if (failure.calls().some(({ isCheck }) => isCheck) && edits.some(({ path }) => !SETTINGS_FILE.test(path ?? '')))
      return [];
    if (remedies.length === 0) {
      const isRetry = isSameRun(failure.text ?? '', rerun.text ?? '') && !isCodeFinding(failure);
      return isRetry ? [{ ...common, kind: 'retry', text: null, key: 'retry' }] : [];
    }
    // Another form of the failed command is a lesson of the other sort.
    const own = new Set(failure.calls().map(({ program }) => program));
    return cureOf(attempt, failure.error ?? '').flatMap((step): Remedy[] => {
      if (step.kind === 'edit') return [{ ...common, kind: 'edit', text: step.path, key: `edit ${step.path}` }];
      const calls = step.calls().filter(({ program, onlyReads }) => !onlyReads && !own.has(program));
      return calls.map((call) => ({ ...common, kind: 'command', text: textOf(calls), key: shapeOf(call) }));
    });
  });
}

/** The calls that do something, or else all of them. */
function acting(step: Step): readonly Call[] {
  const calls = step.calls().filter(({ onlyReads }) => !onlyReads);
  return calls.length > 0 ? calls : step.calls();
}

function textOf(calls: readonly Call[]): string {
  return calls.map(({ text }) => text).join(' && ');
}
