import { rmSync, utimesSync, writeFileSync } from 'node:fs';
import { checkedStamp } from '../../../library/archive/staleness.js';
import type { Environment } from '../../../sources/source.js';
import { HOUR, type Job, jobWords, MINUTE } from './job.js';
import { startStamp } from './record.js';
import { commandError, runCommand, type Scheduler, tryCommand } from './scheduler.js';

/** Ends our line. To the shell it is a comment. */
const MARK = '# deja-etl install schedule';
const HOURLY = `${MINUTE} * * * *`;
/** The time of a line that makes up no missed run. */
const NIGHTLY = `${MINUTE} ${HOUR} * * *`;
const DAY_MINUTES = 24 * 60;
/** A little under a day, or each run would come an hour later than the last. */
const RECENT = `-mmin -${DAY_MINUTES - 30}`;
/** The five fields of time, or a word such as `@hourly`. */
const TIMES = /^\s*(?:@\w+|\S+(?:\s+\S+){4})/;
/** A crontab has no declared encoding. This one gives every byte back as it was. */
const BYTES = 'latin1';

export const cron: Scheduler = {
  name: 'cron',
  program: 'crontab',
  note: 'It looks every hour whether a day has passed, and so makes up a run that was missed in sleep.',
  setupOf(job, env) {
    const command = `${commandOf(job)} ${MARK}`;
    const stamp = startStamp(env);
    const daily = `${HOURLY} ${onceADay(job, stamp)} ${command}`;
    /** A time that the person chose is kept, and then every start is a run. */
    function lineAfter(earlier: string | undefined): string {
      const times = earlier?.match(TIMES)?.[0];
      const isOurs = times === undefined || times === NIGHTLY || (times === HOURLY && earlier?.includes(RECENT));
      return isOurs ? stored(daily) : `${times} ${stored(command)}`;
    }
    return {
      files: [],
      steps: {
        add: [`put this line in your crontab: ${daily}`],
        remove: [`take the line that ends in "${MARK}" out of your crontab`],
      },
      isActive: () => readLines(env).some((line) => isLive(line) && line.includes(stored(command))),
      flaw() {
        const line = readLines(env).find(isLive);
        if (line === lineAfter(line)) return undefined;
        return line?.startsWith(`${NIGHTLY} `)
          ? 'cron skips it while the machine sleeps.'
          : 'Its line in the crontab was edited.';
      },
      add() {
        const lines = readLines(env);
        const earlier = lines.find(isLive);
        const line = lineAfter(earlier);
        // The line keeps its place.
        const at = earlier === undefined ? lines.length : lines.indexOf(earlier);
        writeLines([...lines.slice(0, at).filter(isTheirs), line, ...lines.slice(at).filter(isTheirs)], env);
        if (line === stored(daily)) stampAsDue(stamp);
        else rmSync(stamp, { force: true });
      },
      remove() {
        const lines = readLines(env);
        if (!lines.every(isTheirs)) writeLines(lines.filter(isTheirs), env);
        rmSync(stamp, { force: true });
      },
    };
  },
};

/**
 * Ends the line without starting Node if the job began, and a run ended well, within the day. The archive's stamp alone
 * will not do: runs by hand would hold off the export. Anything that goes wrong here leads to a run.
 */
function onceADay({ launch }: Job, stamp: string): string {
  const stamps = [stamp, checkedStamp(launch.archive)].map(quoted).join(' ');
  return `[ $(find ${stamps} ${RECENT} 2>/dev/null | wc -l) = 2 ] && exit; touch ${quoted(stamp)};`;
}

/** The stamp is there from the start, so that a cron that never runs is noticed. */
function stampAsDue(stamp: string): void {
  const yesterday = new Date(Date.now() - DAY_MINUTES * 60_000);
  writeFileSync(stamp, '');
  utimesSync(stamp, yesterday, yesterday);
}

const stored = (text: string): string => Buffer.from(text).toString(BYTES);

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
