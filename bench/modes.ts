import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WhyResult } from '../library/index.js';
import { UserError } from '../pipeline/errors.js';
import { compare, type Figure, median } from './figures.js';
import { forgetOne, importAll, loadHistory } from './history/upkeep.js';
import { makeClaudeStore, makeFatStore } from './make-dense-store.js';
import { makeStore, type Truth } from './make-store.js';
import { times } from './make-store-text.js';
import { makePolledStore, makeSubagentStore, makeWorktreeStore, removeWorktrees } from './make-strained-store.js';
import type { Stores } from './stores.js';
import { Subject, type Timing } from './subject.js';
import { requireIn, wordsOf } from './table/group.js';
import { HOOK_CALLS } from './table/hooks.js';
import { measureTurns } from './turns.js';

type Mode = (stores: Stores) => Figure[] | Promise<Figure[]>;

function overOpenOnly(subject: Subject<unknown>, ours: () => Timing): number {
  return compare(7, ours, () => subject.openOnly()).ratio;
}

function loadBesidePlainParse(subject: Subject<unknown>, rounds = 3): { ratio: number; mib: number } {
  return compare(
    rounds,
    () => subject.firstRun(),
    () => subject.plainParse(),
  );
}

function checkReference(subject: Subject<Truth>): void {
  const { bytes, queries, newQueries, ...counts } = subject.truth;
  subject.checkCounts({ ...counts, prompts: counts.prompts + subject.addedPrompts });
}

function load(stores: Stores): Figure[] {
  const subject = stores.reference();
  const { ratio, mib } = loadBesidePlainParse(subject);
  checkReference(subject);
  return [
    ['run/parse', ratio, 1.5],
    ['MiB', mib, 448],
    ['archive/input %', (100 * statSync(subject.db).size) / subject.truth.bytes, 9],
  ];
}

function search(stores: Stores): Figure[] {
  const subject = stores.reference().loaded();
  return subject.truth.queries.map((query, n) => [
    `${['rare', 'middling', 'common'][n]} words/open`,
    overOpenOnly(subject, () => subject.command(['search', query])),
    3,
  ]);
}

function night(stores: Stores): Figure[] {
  const subject = stores.reference().loaded();
  const quiet = overOpenOnly(subject, () => subject.command(['run']));
  const busy = overOpenOnly(subject, () => {
    for (let n = 0; n < 5; n++) subject.addPrompt(`session-${n}`);
    return subject.command(['run']);
  });
  checkReference(subject);
  return [
    ['unchanged/open', quiet, 2.5],
    ['five sessions changed/open', busy, 7.5],
  ];
}

function growth(stores: Stores): Figure[] {
  const [usual, large] = [stores.reference(), stores.reference(10)];
  const usualSeconds = median(times(3, () => usual.firstRun().seconds));
  const { seconds, mib } = large.firstRun();
  checkReference(large);
  const searchOf = (subject: Subject<Truth>) => (): Timing => subject.command(['search', subject.truth.queries[1]]);
  return [
    ['tenfold/usual run', seconds / usualSeconds, 10],
    ['MiB', mib, 640],
    ['tenfold/usual search', compare(7, searchOf(large), searchOf(usual)).ratio, 1.4],
  ];
}

async function viewer(stores: Stores): Promise<Figure[]> {
  const subject = stores.reference(10).loaded();
  const openOnly = median(times(5, () => subject.openOnly().seconds));
  await using server = await subject.startViewer();
  const answered = async (paths: readonly string[], expected: string): Promise<number> => {
    const seconds: number[] = [];
    for (const path of paths) {
      const answer = await server.ask(path);
      requireIn(answer.text, expected, path);
      seconds.push(answer.seconds);
    }
    return median(seconds) / openOnly;
  };
  return [
    [
      'new search/open',
      await answered(
        subject.truth.newQueries.map((q) => `/api/search?q=${q}`),
        '"snippet"',
      ),
      0.5,
    ],
    [
      'list/open',
      await answered(
        times(15, (n) => `/api/sessions?limit=${50 + n}`),
        '"session_id"',
      ),
      0.3,
    ],
    [
      'session/open',
      await answered(
        times(15, (n) => `/api/sessions/junie:session-${n * 300}`),
        '"entry_id"',
      ),
      0.3,
    ],
    [
      'status/open',
      await answered(
        times(15, () => '/api/status'),
        'junie',
      ),
      2,
    ],
    ['MiB', server.peakMib(), 448],
  ];
}

function bigLog({ seed }: Stores): Figure[] {
  using subject = new Subject((dir) => makeStore(dir, { sessions: 1, bigLogMb: 1024, seed }));
  const { ratio, mib } = loadBesidePlainParse(subject);
  subject.addPrompt('session-big');
  const grown = subject.command(['run']);
  checkReference(subject);
  return [
    ['run/parse', ratio, 1],
    ['MiB', mib, 576],
    ['after it grew', grown.mib, 768],
  ];
}

function dense({ seed }: Stores): Figure[] {
  using subject = new Subject((dir) => makeClaudeStore(dir, seed));
  const { error, ...counts } = subject.truth;
  const { ratio, mib } = loadBesidePlainParse(subject);
  subject.checkCounts(counts);
  return [
    ['run/parse', ratio, 1.5],
    ['MiB', mib, 448],
    ['pasted error/open', overOpenOnly(subject, () => subject.command(['search', error])), 3.5],
  ];
}

function fat({ seed }: Stores): Figure[] {
  using subject = new Subject((dir) => makeFatStore(dir, seed));
  const { error, ...counts } = subject.truth;
  const loaded = subject.firstRun();
  const smallNight = (): Timing => {
    subject.addPrompt(`small-${subject.addedPrompts}`);
    return subject.command(['run']);
  };
  const { ratio, mib } = compare(5, smallNight, () => subject.openOnly());
  subject.checkCounts(counts);
  return [
    ['MiB', loaded.mib, 768],
    ['later run/open', ratio, 5],
    ['its MiB', mib, 320],
    ['`fix` MiB', subject.command(['fix', error]).mib, 640],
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
    ['8,000/2,000 polls', polls.ratio, 4],
    ['MiB', polls.mib, 448],
    ['200/50 sub-agents', atFourTimes(makeSubagentStore, 200).ratio, 4],
    ['removed worktrees/folders', nightAfterWorktrees(), 2],
  ];
}

function upkeep(stores: Stores): Figure[] {
  const history = stores.history(10);
  const [loaded, forgot, imported] = [loadHistory(history), forgetOne(history), importAll(history)];
  return [
    ['forget/run', forgot.seconds / loaded.seconds, 0.3],
    ['MiB', forgot.mib, 640],
    ['import/run', imported.seconds / loaded.seconds, 0.7],
    ['MiB', imported.mib, 640],
  ];
}

function why(stores: Stores): Figure[] {
  return [1, 10].flatMap((scale) => {
    const history = stores.history(scale);
    loadHistory(history);
    const { repo, writer, line } = history.truth;
    return Object.entries({ commit: 'HEAD', line }).map(([what, target]): Figure => {
      const ask = (...flags: string[]): Timing => history.command(['why', target, '--repo', repo, ...flags]);
      const { sessions: found }: WhyResult = JSON.parse(ask('--json').stdout);
      const named = found.flatMap(({ session_id, lines }) => (lines > 0 ? session_id : [])).join();
      if (named !== writer) throw new Error(`why ${target} names "${named}", not ${writer}`);
      const { ratio } = compare(5, ask, () => history.command(['search', wordsOf(history, 0, 300, 700)]));
      return [`${scale > 1 ? 'tenfold ' : ''}${what}/search`, ratio, 1.5];
    });
  });
}

/** The slowest agent's hook after a command. */
async function hooks(stores: Stores): Promise<Figure[]> {
  const history = stores.history();
  loadHistory(history);
  const worst = async (ending: string, baseline: () => Timing): Promise<number> => {
    const medians: number[] = [];
    for (const [, call] of Object.entries(HOOK_CALLS).filter(([row]) => row.endsWith(ending))) {
      const ratios: number[] = [];
      for (let round = 0; round < 5; round++) ratios.push((await call(history, round)) / baseline().seconds);
      medians.push(median(ratios));
    }
    return Math.max(...medians);
  };
  return [
    ['after success/Node', await worst('success', () => history.bareNode()), 1.5],
    ['after failure/search', await worst('failure', () => history.command(['search', 'Docker environment'])), 1.5],
  ];
}

async function live(stores: Stores): Promise<Figure[]> {
  const subject = stores.reference(10).loaded();
  await using server = await subject.startViewer();
  // Its first listing of the stores is no part of being idle.
  await sleep(5000);
  const idle = await server.idleShare();
  // The first change starts a run. The others come while that goes on, or while the archive rests.
  const delays: number[] = [];
  for (let n = 0; n < 15; n++) {
    delays.push(await server.delay('junie:session-300', () => subject.addPrompt('session-300')));
    await sleep(1000);
  }
  return [
    ['idle CPU %', 100 * idle, 1],
    ['median delay, s', median(delays), 1],
    ['longest', Math.max(...delays), 2],
  ];
}

async function turns(stores: Stores): Promise<Figure[]> {
  const subject = stores.reference();
  // It counts the runs after the first.
  subject.firstRun();
  const measured = await measureTurns(subject);
  checkReference(subject);
  return [
    ['runs/hour', measured.runsAnHour, measured.mostRunsAnHour],
    ['GiB written/hour', measured.gibAnHour, 2],
    ['CPU s/hour', measured.cpuAnHour, 360],
    ['longest delay, s', measured.longestDelay, Math.ceil(measured.restSeconds) + 15],
  ];
}

export function realMode([home, ...rest]: readonly string[]): Figure[] {
  if (home === undefined || rest.length > 0) throw new UserError('Usage: npm run bench -- real HOME');
  using subject = new Subject(() => null);
  subject.readFrom(resolve(home));
  const { ratio, mib } = loadBesidePlainParse(subject, 5);
  // A search that finds nothing exits 1, which ends the mode.
  const asked = (...args: string[]): number => overOpenOnly(subject, () => subject.command(args));
  return [
    ['run/parse', ratio, 1.4],
    ['MiB', mib, 320],
    ['question/open', asked('search', 'what broke the build when we renamed the settings file'), 3.3],
    ['`how`/open', asked('how', 'test'), 3.5],
    ['`stats`/open', asked('stats'), 3],
  ];
}

export const MODES: Readonly<Record<string, Mode>> = {
  load,
  search,
  night,
  growth,
  viewer,
  'big-log': bigLog,
  dense,
  fat,
  strain,
  upkeep,
  why,
  hooks,
};

/** These mostly wait, each on an archive of its own, so they run side by side. */
export const WAITING_MODES: Readonly<Record<string, Mode>> = { live, turns };
