// Two histories that are mostly text to keep, where the reference store is mostly noise to skip.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as claude from '../fixtures/claude-log.js';
import { seededRandom } from '../fixtures/seeded-random.js';
import * as s from '../fixtures/stores.js';
import { syntheticText, times } from './make-store-text.js';

/** What a correct load must hold, and an error that it holds. */
export interface DenseTruth {
  readonly commands: number;
  readonly usage: number;
  readonly error: string;
}

const SESSIONS = 360;
const ROUNDS = 32;
const FAILURES = 250;

export function write(path: string, text: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** Claude Code logs in the mix of real ones: two fifths whole files in tool results, and a fifth progress lines. */
export function makeClaudeStore(dir: string, seed: number): DenseTruth {
  const { prose, codeLine, logLine, filePath } = syntheticText(seededRandom(seed));
  const code = times(20_000, codeLine);
  let cursor = 0;
  const lines = (count: number): string[] => times(count, () => code[cursor++ % code.length] ?? '');
  const error = `${logLine()} is not defined`;
  for (let session = 0; session < SESSIONS; session++) {
    const log = times(ROUNDS, (round): claude.Line[] => {
      const id = (step: string): string => `${step}${session}-${round}`;
      const path = `/src/shop/${filePath()}`;
      const [file, added] = [lines(220), codeLine()];
      const hunk = { oldStart: 1, oldLines: 4, newStart: 1, newLines: 4, lines: [`-${file[0]}`, `+${added}`] };
      hunk.lines.push(...file.slice(1, 4).map((line) => ` ${line}`));
      return [
        ...(round % 8 === 0 ? [claude.user(id('p'), prose(40))] : []),
        claude.answer(id('a'), prose(80)),
        ...claude.read(id('r'), path, lines(65).join('\n')),
        claude.call(id('e'), 'Edit', { file_path: path, old_string: file[0], new_string: added }),
        claude.result(id('e'), 'Updated.', { filePath: path, originalFile: file.join('\n'), structuredPatch: [hunk] }),
        ...times(3, (n) => claude.progress(id(`g${n}-`), lines(25).join('\n'))),
        ...claude.bash(id('b'), `make ${prose(2)}`, [...times(20, logLine), round === session ? error : ''].join('\n')),
      ];
    });
    write(
      join(dir, 'claude', claude.PROJECT, `session-${session}.jsonl`),
      claude.log(`session-${session}`, log.flat()),
    );
  }
  return { commands: SESSIONS * ROUNDS, usage: 4 * SESSIONS * ROUNDS, error };
}

/** One Junie session of failing builds that print 1 MB each, and then a fix. */
export function makeFatStore(dir: string, seed: number): DenseTruth {
  const { logLine } = syntheticText(seededRandom(seed));
  const error = 'java.lang.IllegalStateException: the books do not balance';
  const build = (id: string, ending: s.Fields): s.Fields => s.live(s.terminal(id, './gradlew test', ending));
  const output = (): string => `${`${times(500, logLine).join('\n')}\n`.repeat(40).slice(0, 990_000)}\n${error}`;
  const events = [
    s.prompt('p', 'make it pass'),
    ...times(FAILURES, (n) => build(`f${n}`, { status: 'FAILED', exitCode: 1, output: output() })),
    s.live(s.changed('e', s.change('Books.kt', 'a\n', 'b\n'))),
    build('ok', { exitCode: 0 }),
  ];
  write(join(dir, 'junie', 'fat', 'events.jsonl'), s.junieLog(events));
  return { commands: FAILURES + 1, usage: 0, error };
}
