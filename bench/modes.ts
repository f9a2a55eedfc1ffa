import { statSync } from 'node:fs';
import { hookCalls } from './hook-calls.js';
import { Subject, type Timing } from './subject.js';

export type Figure = readonly [what: string, measured: number, limit: number];

const median = (numbers: readonly number[]): number => numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? 0;

/** Runs the two in turn, so that a busy moment slows both. */
function compare(rounds: number, ours: () => Timing, baseline: () => Timing): { ratio: number; mib: number } {
  const pairs = Array.from({ length: rounds }, () => [ours(), baseline()] as const);
  return { ratio: median(pairs.map(([a, b]) => a.seconds / b.seconds)), mib: median(pairs.map(([a]) => a.mib)) };
}

function overOpenOnly(subject: Subject, ours: () => Timing): number {
  return compare(9, ours, () => subject.openOnly()).ratio;
}

function loadBesidePlainParse(subject: Subject): { ratio: number; mib: number } {
  return compare(
    3,
    () => subject.firstRun(),
    () => subject.plainParse(),
  );
}

function load(): Figure[] {
  using subject = new Subject();
  const { ratio, mib } = loadBesidePlainParse(subject);
  subject.checkCounts();
  return [
    ['first run / plain parse', ratio, 1.8],
    ['peak MiB', mib, 448],
    ['archive, % of input', (100 * statSync(subject.db).size) / subject.truth.bytes, 9],
  ];
}

function night(): Figure[] {
  using subject = new Subject();
  subject.firstRun();
  const quiet = overOpenOnly(subject, () => subject.command(['run']));
  const busy = overOpenOnly(subject, () => {
    for (let n = 0; n < 5; n++) subject.addPrompt(`session-${n}`);
    return subject.command(['run']);
  });
  subject.checkCounts();
  return [
    ['nothing changed / open only', quiet, 1.2],
    ['five sessions changed / open only', busy, 3.5],
  ];
}

function search(): Figure[] {
  using subject = new Subject();
  subject.firstRun();
  return subject.truth.queries.map((query, n) => [
    `${['rare', 'middling', 'common'][n]} words / open only`,
    overOpenOnly(subject, () => subject.command(['search', query])),
    1.3,
  ]);
}

function hooks(): Figure[] {
  using subject = new Subject();
  return hookCalls(subject).map(({ what, looksUp, run }) => [
    `${what} / open only`,
    overOpenOnly(subject, run),
    looksUp ? 1.3 : 0.6,
  ]);
}

function bigLog(): Figure[] {
  using subject = new Subject({ sessions: 1, bigLogMb: 1024 });
  const { ratio, mib } = loadBesidePlainParse(subject);
  subject.addPrompt('session-big');
  const grown = subject.command(['run']);
  subject.checkCounts();
  return [
    ['1 GiB log / plain parse', ratio, 1],
    ['peak MiB', mib, 576],
    ['peak MiB after it grew', grown.mib, 768],
  ];
}

function growth(): Figure[] {
  using usual = new Subject();
  using large = new Subject({ sessions: 5000 });
  const usualSeconds = median([0, 1, 2].map(() => usual.firstRun().seconds));
  const { seconds, mib } = large.firstRun();
  large.checkCounts();
  const searchOf = (subject: Subject) => (): Timing => subject.command(['search', subject.truth.queries[1]]);
  return [
    ['run time at 10x', seconds / usualSeconds, 10],
    ['peak MiB at 10x', mib, 640],
    ['search time at 10x', compare(9, searchOf(large), searchOf(usual)).ratio, 1.4],
  ];
}

export const MODES: Readonly<Record<string, () => Figure[]>> = {
  load,
  night,
  search,
  hooks,
  'big-log': bigLog,
  growth,
};
