import type { Environment } from '../../../sources/source.js';
import { HOUR, type Job, jobWords, MINUTE } from './job.js';
import { commandError, runCommand, type Scheduler, tryCommand } from './scheduler.js';

/** Ends our line. To the shell it is a comment. */
const MARK = '# deja-etl install schedule';
const NIGHTLY = `${MINUTE} ${HOUR} * * *`;
/** The five fields of time, or a word such as `@hourly`. */
const TIMES = /^\s*(?:@\w+|\S+(?:\s+\S+){4})/;
/** A crontab has no declared encoding. This one gives every byte back as it was. */
const BYTES = 'latin1';

export const cron: Scheduler = {
  name: 'cron',
  program: 'crontab',
  note: 'cron skips a run while the machine sleeps. On a laptop, make the line hourly with: crontab -e',
  setupOf(job, env) {
    const command = `${commandOf(job)} ${MARK}`;
    const stored = Buffer.from(command).toString(BYTES);
    return {
      files: [],
      steps: {
        add: [`put this line in your crontab: ${NIGHTLY} ${command}`],
        remove: [`take the line that ends in "${MARK}" out of your crontab`],
      },
      isActive: () => readLines(env).some((line) => isLive(line) && line.includes(stored)),
      add() {
        const lines = readLines(env);
        // The line keeps its place, and a time that the person changed.
        const earlier = lines.find(isLive);
        const line = `${earlier?.match(TIMES)?.[0] ?? NIGHTLY} ${stored}`;
        const at = earlier === undefined ? lines.length : lines.indexOf(earlier);
        writeLines([...lines.slice(0, at).filter(isTheirs), line, ...lines.slice(at).filter(isTheirs)], env);
      },
      remove() {
        const lines = readLines(env);
        if (!lines.every(isTheirs)) writeLines(lines.filter(isTheirs), env);
      },
    };
  },
};

const isTheirs = (line: string): boolean => !line.trimEnd().endsWith(MARK);

/** Ours, and not commented out. */
const isLive = (line: string): boolean => !isTheirs(line) && !line.trimStart().startsWith('#');

function readLines(env: Environment): string[] {
  const list = ['crontab', '-l'] as const;
  const result = tryCommand(list, env);
  // Any other failure must stop us: to take it for an empty crontab would erase the person's lines.
  if (!result.ok && !/no crontab|no such file/i.test(result.errorText)) throw commandError(list, result);
  const text = result.output.toString(BYTES);
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}

function writeLines(lines: readonly string[], env: Environment): void {
  runCommand(['crontab', '-'], env, Buffer.from(lines.map((line) => `${line}\n`).join(''), BYTES));
}

function commandOf(job: Job): string {
  const variables = Object.entries(job.variables).map(([name, value]) => `${name}=${quoted(value)}`);
  return [...variables, ...jobWords(job).map(quoted)].join(' ');
}

/**
 * For cron, and then `sh`. A bare `%` ends the command, and crons differ in which backslashes they take out.
 * So `\%` stands outside the quotes, where `sh` reads it as `%` too, and only a quote ever follows another backslash.
 */
function quoted(word: string): string {
  if (/^[\w/.-]+$/.test(word)) return word;
  return `'${word.replace(/['%\\]/g, (character) => (character === '\\' ? "\\''" : `'\\${character}'`))}'`;
}
