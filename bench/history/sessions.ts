// Seeded sessions in no agent's format. Each agent's writer turns them into its own files.
import { seededRandom } from '../../fixtures/seeded-random.js';
import { startOf } from '../make-store.js';
import { syntheticText, times } from '../make-store-text.js';

export interface Edit {
  readonly is: 'edit';
  readonly path: string;
  /** The whole file, on each side. */
  readonly before: string;
  readonly after: string;
  /** The passage, on each side. */
  readonly from: string;
  readonly to: string;
  readonly hunk: Readonly<Record<'oldStart' | 'oldLines' | 'newStart' | 'newLines', number>> & { lines: string[] };
}

export type Step =
  | { readonly is: 'thought'; readonly text: string }
  | { readonly is: 'command'; readonly line: string; readonly output: string; readonly exitCode: number }
  | { readonly is: 'read'; readonly path: string; readonly content: string }
  | Edit;

export interface Turn {
  readonly prompt: string;
  readonly steps: readonly Step[];
  readonly answer: string;
}

export interface Session {
  /** A UUID. */
  readonly id: string;
  readonly title: string;
  readonly folder: string;
  readonly branch: string;
  readonly start: number;
  readonly turns: readonly Turn[];
}

/** What the main project's sessions do again and again, so that each look-up has something to find. */
export const HABIT = {
  prompt: 'the voucher ledger drifts after a warehouse rollback',
  command: './gradlew check',
  error: 'java.lang.IllegalStateException: Could not find a valid Docker environment',
  remedy: 'systemctl start docker',
  file: 'src/Ledger.kt',
} as const;

/** Asked only once. A prompt's hook passes over words that the project uses often. */
export const RARE_PROMPT = 'the courier manifest truncates postcodes';

const SESSIONS = 60;
const LONG_SESSION_TURNS = 30;
// Lengths are taken in turn and not drawn, so that ten times the scale is ten times the input for any seed.
const TURNS = [1, 3, 8, 2, 1, 5, 2, 4, 1, 7];
const STEPS = [3, 14, 6, 36, 9, 4, 22];
const FILE_LINES = 160;
const CONTEXT = 3;

const inTurn = (some: readonly number[], n: number): number => some[n % some.length] ?? 0;

export const diffOf = ({ hunk }: Edit): string =>
  `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@\n${hunk.lines.join('\n')}\n`;

/** The words, files and errors of one developer. `sessions` draws on them for one agent after another. */
export function developer(seed: number, mainFolder: string) {
  const random = seededRandom(seed);
  const { next, between, skewed, uuid } = random;
  const { vocabulary, word, prose, filePath, codeLine, logLine } = syntheticText(random);
  /** The first ones come far more often. */
  const oneOf = <T>(some: readonly T[]): T => some[skewed(1, some.length + 1) - 1] as T;

  const otherFolders = times(9, () => `/home/dev/src/${word()}`);
  const branches = ['main', ...times(30, () => `feature/${word()}`)];
  const paths = [HABIT.file, ...times(400, filePath)];
  const errors = times(500, () => `${filePath()}:${between(1, 900)}:7: error: ${prose(5)}`);
  const code = times(20_000, codeLine);
  const someCode = (lines: number): string[] => {
    const at = between(0, code.length - lines);
    return code.slice(at, at + lines);
  };
  const checks = [() => 'npm test', () => `npx vitest run ${word()}`, () => 'go test ./...', () => `make ${word()}`];
  const looks = [() => 'git status', () => `rg ${word()} src`, () => 'git diff | head -200', () => `ls src/${word()}`];
  const printed = (): string => times(skewed(1, 150), logLine).join('\n');
  const run = (line: string, output = printed(), exitCode = 0): Step => ({ is: 'command', line, output, exitCode });

  function edit(files: Map<string, string[]>, path = oneOf(paths)): Edit {
    const lines = files.get(path) ?? someCode(FILE_LINES);
    const count = skewed(1, 16);
    const at = between(CONTEXT, FILE_LINES - count - CONTEXT);
    const [from, to] = [lines.slice(at, at + count), times(count, codeLine)];
    const changed = lines.toSpliced(at, count, ...to);
    files.set(path, changed);
    const marked = (mark: string, some: string[]): string[] => some.map((line) => mark + line);
    const [start, length] = [at - CONTEXT + 1, count + 2 * CONTEXT];
    const body = [
      ...marked(' ', lines.slice(at - CONTEXT, at)),
      ...marked('-', from),
      ...marked('+', to),
      ...marked(' ', lines.slice(at + count, at + count + CONTEXT)),
    ];
    const text = (some: string[]): string => `${some.join('\n')}\n`;
    const hunk = { oldStart: start, oldLines: length, newStart: start, newLines: length, lines: body };
    return { is: 'edit', path, before: text(lines), after: text(changed), from: text(from), to: text(to), hunk };
  }

  function someSteps(files: Map<string, string[]>): Step[] {
    const roll = next();
    if (roll < 0.2) return [{ is: 'thought', text: prose(skewed(10, 200)) }];
    if (roll < 0.5) return [{ is: 'read', path: oneOf(paths), content: someCode(skewed(20, 400)).join('\n') }];
    if (roll < 0.67) return [edit(files)];
    if (roll < 0.85) return [run(oneOf(looks)())];
    const check = oneOf(checks)();
    return roll < 0.95 ? [run(check)] : [run(check, `${printed()}\n${oneOf(errors)}`, 1), edit(files), run(check)];
  }

  const rarePrompts = [RARE_PROMPT];

  function session(start: number, turnCount: number, isMain: boolean, hasHabit: boolean): Session {
    const files = new Map<string, string[]>();
    const turns: Turn[] = times(turnCount, (n) => ({
      prompt: rarePrompts.pop() ?? prose(skewed(5, 150)),
      steps: times(inTurn(STEPS, turnCount + n), () => someSteps(files)).flat(),
      answer: prose(skewed(30, 300)),
    }));
    if (hasHabit) {
      const { prompt, command, error, remedy, file } = HABIT;
      const steps = [edit(files, file), run(command, error, 1), run(remedy, 'ok'), run(command, 'BUILD SUCCESSFUL')];
      turns.push({ prompt, steps, answer: prose(40) });
    }
    const folder = isMain ? mainFolder : oneOf(otherFolders);
    return { id: uuid(), title: prose(5), folder, branch: oneOf(branches), start, turns };
  }

  /** A year of them. `scale` multiplies their number, and the length of the last. */
  function* sessions(scale: number): Iterable<Session> {
    const count = Math.ceil(SESSIONS * scale);
    const startAt = (n: number): number => startOf(n, count + 1) + between(0, 36_000_000);
    for (let n = 0; n < count; n++) yield session(startAt(n), inTurn(TURNS, n), n % 2 === 0, n % 30 === 0);
    yield session(startAt(count), Math.ceil(LONG_SESSION_TURNS * scale), true, true);
  }

  return { vocabulary, sessions };
}
