// The work that a synthetic agent does, the same in both stores.
import type { SeededRandom } from '../fixtures/seeded-random.js';
import * as s from '../fixtures/stores.js';
import { type SyntheticText, times } from './make-store-text.js';

/** The updates that one block goes through. */
export type Step = readonly s.LogEvent[];

export interface StepCounts {
  commands: number;
  failed_commands: number;
  edits: number;
  file_views: number;
  /** Of each command's final output. */
  output_chars: number;
}

export interface SyntheticSteps {
  readonly commandStep: (lines?: number, snapshots?: number) => Step;
  readonly anyStep: () => Step;
}

/** Every step that is made is added to `counts`. */
export function syntheticSteps(random: SeededRandom, text: SyntheticText, counts: StepCounts): SyntheticSteps {
  const { next, between, skewed, uuid } = random;
  const { word, prose, filePath, codeLine, logLine } = text;

  function commandStep(lines = skewed(1, 400), snapshots = between(1, 8)): Step {
    const [id, command, output] = [uuid(), `./gradlew ${word()} --${word()}`, times(lines, logLine)];
    const failed = next() < 0.15;
    const upTo = (share: number) => output.slice(0, Math.ceil(lines * share)).join('\n');
    counts.commands++;
    counts.failed_commands += Number(failed);
    counts.output_chars += upTo(1).length;
    return [
      ...times(snapshots, (n) => s.terminal(id, command, { status: 'IN_PROGRESS', output: upTo(n / snapshots) })),
      s.terminal(id, command, { status: failed ? 'FAILED' : 'COMPLETED', exitCode: Number(failed), output: upTo(1) }),
    ];
  }

  function editStep(): Step {
    counts.edits++;
    const before = times(skewed(20, 400), codeLine);
    const after = before.toSpliced(between(0, before.length - 1), between(0, 5), ...times(between(1, 12), codeLine));
    const block = s.changed(uuid(), s.change(filePath(), before.join('\n'), after.join('\n')));
    return [{ ...block, status: 'IN_PROGRESS' }, block];
  }

  function viewStep(): Step {
    counts.file_views++;
    const id = uuid();
    return [
      { kind: 'ToolBlockUpdatedEvent', stepId: id, text: 'Open file', status: 'IN_PROGRESS' },
      s.viewed(id, filePath()),
    ];
  }

  function anyStep(): Step {
    const roll = next();
    if (roll < 0.35) return commandStep();
    if (roll < 0.55) return editStep();
    if (roll < 0.8) return viewStep();
    return [s.markdown(uuid(), prose(skewed(10, 200)))];
  }

  return { commandStep, anyStep };
}
