import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { restMs } from '../library/background/pacing.js';
import type { Subject } from './subject.js';

const TURNS = 26;
const TURN_MS = 5000;
const HOUR_MS = 3_600_000;
const GIVE_UP_MS = 20 * 60_000;

/** Ends a turn every five seconds, and scales what the background runs cost to an hour. */
export async function measureTurns(subject: Subject<unknown>) {
  const [preload, ledger] = [join(subject.dir, 'cpu.cjs'), join(subject.dir, 'cpu.txt')];
  writeFileSync(ledger, '');
  writeFileSync(
    preload,
    `if (require('node:worker_threads').isMainThread && process.argv[1]?.includes('background-process')) process.on('exit', () => {
      const { user, system } = process.cpuUsage();
      require('node:fs').appendFileSync(${JSON.stringify(ledger)}, (user + system) / 1e6 + '\\n');
    });`,
  );
  const turns: number[] = [];
  for (let n = 0; n < TURNS; n++) {
    if (n > 0) await sleep(TURN_MS);
    subject.addPrompt('session-0');
    turns.push(Date.now());
    subject.requestRun(preload);
  }
  const cpuSeconds = (): number[] => readFileSync(ledger, 'utf8').split('\n').filter(Boolean).map(Number);
  for (const deadline = Date.now() + GIVE_UP_MS; cpuSeconds().length < TURNS; await sleep(500)) {
    if (Date.now() > deadline) throw new Error('A background process did not end.');
  }
  const sql = `SELECT epoch_ms(started_at)::DOUBLE AS began, epoch_ms(finished_at)::DOUBLE AS ended FROM runs ORDER BY 1 OFFSET 1`;
  const runs: { began: number; ended: number }[] = JSON.parse(subject.command(['sql', '--json', sql]).stdout);
  const delays = turns.map((at) => (runs.find(({ began }) => began >= at)?.ended ?? Number.NaN) - at);
  const hours = ((runs.at(-1)?.ended ?? Number.NaN) - (runs[0]?.ended ?? Number.NaN)) / HOUR_MS;
  const { size } = statSync(subject.db);
  const runsAnHour = (runs.length - 1) / hours;
  return {
    mib: size / 2 ** 20,
    runsAnHour,
    mostRunsAnHour: Math.ceil(HOUR_MS / restMs(size)),
    // Each run writes a whole copy, where the file system cannot share its blocks.
    gibAnHour: (runsAnHour * size) / 2 ** 30,
    cpuAnHour: cpuSeconds().reduce((sum, seconds) => sum + seconds, 0) / hours,
    longestDelay: Math.max(...delays) / 1000,
    restSeconds: restMs(size) / 1000,
  };
}
