import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WhyResult } from '../library/index.js';
import { compare, type Figure, median } from './figures.js';
import { hookCalls } from './hook-calls.js';
import { makeClaudeStore, makeFatStore } from './make-dense-store.js';
import { makeRepository } from './make-repository.js';
import { makeStore, type StoreOptions, type Truth } from './make-store.js';
import { times } from './make-store-text.js';
import { makePolledStore, makeSubagentStore, makeWorktreeStore, removeWorktrees } from './make-strained-store.js';
import { meaningMode } from './meaning.js';
import { replayMode } from './replay/mode.js';
import { Subject, type Timing } from './subject.js';
import { measureTurns } from './turns.js';

function overOpenOnly(subject: Subject<unknown>, ours: () => Timing): number {
  return compare(9, ours, () => subject.openOnly()).ratio;
}

function loadBesidePlainParse(subject: Subject<unknown>): { ratio: number; mib: number } {
  return compare(
    3,
    () => subject.firstRun(),
    () => subject.plainParse(),
  );
}

function reference(options: StoreOptions = {}): Subject<Truth> {
  return new Subject((dir) => makeStore(dir, options));
}

function checkReference(subject: Subject<Truth>): void {
  const { bytes, queries, ...counts } = subject.truth;
  subject.checkCounts({ ...counts, prompts: counts.prompts + subject.addedPrompts });
}

function load(): Figure[] {
  using subject = reference();
  const { ratio, mib } = loadBesidePlainParse(subject);
  checkReference(subject);
  return [
    ['first run / plain parse', ratio, 1.8],
    ['peak MiB', mib, 448],
    ['archive, % of input', (100 * statSync(subject.db).size) / subject.truth.bytes, 9],
  ];
}

function night(): Figure[] {
  using subject = reference();
  subject.firstRun();
  const quiet = overOpenOnly(subject, () => subject.command(['run']));
  const busy = overOpenOnly(subject, () => {
    for (let n = 0; n < 5; n++) subject.addPrompt(`session-${n}`);
    return subject.command(['run']);
  });
  checkReference(subject);
  return [
    ['nothing changed / open only', quiet, 3],
    ['five sessions changed / open only', busy, 9],
  ];
}

function search(): Figure[] {
  using subject = reference();
  subject.firstRun();
  return subject.truth.queries.map((query, n) => [
    `${['rare', 'middling', 'common'][n]} words / open only`,
    overOpenOnly(subject, () => subject.command(['search', query])),
    3.8,
  ]);
}

function whyOverSearch(sessions: number, size: string): Figure[] {
  using subject = new Subject((dir) => ({ ...makeStore(dir, { sessions }), ...makeRepository(dir, sessions / 2) }));
  subject.firstRun();
  const { repo, writer, line, queries } = subject.truth;
  return Object.entries({ commit: 'HEAD', line }).map(([what, target]) => {
    const ask = (...flags: string[]): Timing => subject.command(['why', target, '--repo', repo, ...flags]);
    const { sessions: found }: WhyResult = JSON.parse(ask('--json').stdout);
    const named = found.flatMap(({ session_id, lines }) => (lines > 0 ? session_id : [])).join();
    if (named !== writer) throw new Error(`why ${target} names "${named}", not ${writer}`);
    return [`a ${what}${size} / search`, compare(9, ask, () => subject.command(['search', queries[1]])).ratio, 1.5];
  });
}

function why(): Figure[] {
  return [...whyOverSearch(500, ''), ...whyOverSearch(5000, ' at 10x')];
}

function hooks(): Figure[] {
  using subject = reference();
  return hookCalls(subject).map(({ what, looksUp, run }) => [
    `${what} / ${looksUp ? 'search' : 'bare Node'}`,
    compare(9, run, () => (looksUp ? subject.command(['search', 'Docker environment']) : subject.bareNode())).ratio,
    1.5,
  ]);
}

function bigLog(): Figure[] {
  using subject = reference({ sessions: 1, bigLogMb: 1024 });
  const { ratio, mib } = loadBesidePlainParse(subject);
  subject.addPrompt('session-big');
  const grown = subject.command(['run']);
  checkReference(subject);
  return [
    ['1 GiB log / plain parse', ratio, 1],
    ['peak MiB', mib, 576],
    ['peak MiB after it grew', grown.mib, 768],
  ];
}

function growth(): Figure[] {
  using usual = reference();
  using large = reference({ sessions: 5000 });
  const usualSeconds = median([0, 1, 2].map(() => usual.firstRun().seconds));
  const { seconds, mib } = large.firstRun();
  checkReference(large);
  const searchOf = (subject: Subject<Truth>) => (): Timing => subject.command(['search', subject.truth.queries[1]]);
  return [
    ['run time at 10x', seconds / usualSeconds, 10],
    ['peak MiB at 10x', mib, 640],
    ['search time at 10x', compare(9, searchOf(large), searchOf(usual)).ratio, 1.4],
  ];
}

function dense(): Figure[] {
  using subject = new Subject(makeClaudeStore);
  const { error, ...counts } = subject.truth;
  const { ratio, mib } = loadBesidePlainParse(subject);
  subject.checkCounts(counts);
  return [
    ['first run / plain parse', ratio, 2],
    ['peak MiB', mib, 448],
    ['pasted error / open only', overOpenOnly(subject, () => subject.command(['search', error])), 4],
  ];
}

function fat(): Figure[] {
  using subject = new Subject(makeFatStore);
  const { error, ...counts } = subject.truth;
  subject.firstRun();
  const smallNight = (): Timing => {
    subject.addPrompt(`small-${subject.addedPrompts}`);
    return subject.command(['run']);
  };
  const { ratio, mib } = compare(5, smallNight, () => subject.openOnly());
  subject.checkCounts(counts);
  return [
    ['a later small night / open only', ratio, 5],
    ['its peak MiB', mib, 320],
    ['fix, peak MiB', subject.command(['fix', error]).mib, 640],
  ];
}

/** The first run of a store, over that of one a quarter its size. Linear work gives at most 4, and quadratic up to 16. */
function atFourTimes(make: (dir: string, count: number) => { commands: number }, count: number) {
  using small = new Subject((dir) => make(dir, count / 4));
  using large = new Subject((dir) => make(dir, count));
  const measured = compare(
    3,
    () => large.firstRun(),
    () => small.firstRun(),
  );
  large.checkCounts(large.truth);
  return measured;
}

function nightAfterWorktrees(): number {
  using plain = new Subject((dir) => makeWorktreeStore(dir, 2000, false));
  using linked = new Subject((dir) => makeWorktreeStore(dir, 2000, true));
  for (const subject of [plain, linked]) {
    subject.firstRun();
    removeWorktrees(subject.dir);
  }
  const nightOf = (subject: Subject<unknown>) => (): Timing => {
    subject.addPrompt('small');
    return subject.command(['run']);
  };
  const { ratio } = compare(3, nightOf(linked), nightOf(plain));
  linked.checkCounts(linked.truth);
  return ratio;
}

function strain(): Figure[] {
  const polls = atFourTimes(makePolledStore, 8000);
  return [
    ['8,000 polls of a command / 2,000', polls.ratio, 4],
    ['their peak MiB', polls.mib, 448],
    ['200 sub-agents / 50', atFourTimes(makeSubagentStore, 200).ratio, 4],
    ['a night after 2,000 worktrees / folders', nightAfterWorktrees(), 2],
  ];
}

async function viewer(): Promise<Figure[]> {
  using subject = reference({ sessions: 5000 });
  subject.firstRun();
  const openOnly = median(times(5, () => subject.openOnly().seconds));
  using server = await subject.startViewer();
  // Its first listing of the stores is no part of an answer, nor of being idle.
  await sleep(5000);
  const answered = async (pathOf: (n: number) => string) => median(await server.time(times(15, pathOf))) / openOnly;
  const { queries } = subject.truth;
  const answers: Figure[] = [
    ['search at 10x / open only', await answered((n) => `/api/search?q=${queries[n % 3]}&limit=${10 + n}`), 0.8],
    ['session list / open only', await answered((n) => `/api/sessions?limit=${50 + n}`), 0.5],
    ['one session / open only', await answered((n) => `/api/sessions/junie:session-${n * 300}`), 0.5],
  ];
  const idle = await server.idleShare();
  // The first change starts a run. The others come while that goes on, or while the archive rests.
  const delays: number[] = [];
  for (let n = 0; n < 15; n++) {
    delays.push(await server.delay('junie:session-300', () => subject.addPrompt('session-300')));
    await sleep(1000);
  }
  return [
    ...answers,
    ['server peak MiB', server.peakMib(), 448],
    ['idle, % of a core', 100 * idle, 1],
    ['log to API, median seconds', median(delays), 1],
    ['log to API, longest seconds', Math.max(...delays), 2],
  ];
}

async function turns(): Promise<Figure[]> {
  using subject = reference();
  subject.firstRun();
  const measured = await measureTurns(subject);
  checkReference(subject);
  return [
    [`runs an hour, of ${measured.mib.toFixed(0)} MiB`, measured.runsAnHour, measured.mostRunsAnHour],
    ['GiB written an hour', measured.gibAnHour, 2],
    ['CPU seconds an hour', measured.cpuAnHour, 360],
    ['longest delay, seconds', measured.longestDelay, Math.ceil(measured.restSeconds) + 15],
  ];
}

export const MODES: Readonly<Record<string, (paths: readonly string[]) => Figure[] | Promise<Figure[]>>> = {
  load,
  night,
  turns,
  search,
  why,
  hooks,
  replay: replayMode,
  'big-log': bigLog,
  growth,
  dense,
  fat,
  strain,
  viewer,
  meaning: meaningMode,
};
