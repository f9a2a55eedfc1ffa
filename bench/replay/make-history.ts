import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as s from '../../fixtures/stores.js';

const SESSIONS = 40;
const DAY = 86_400_000;
const CHORES = ['rebase onto main', 'run the linter', 'open a draft pull request', 'look at the reviewer feedback'];
const PARTS = ['basket', 'voucher', 'courier', 'refund', 'wishlist', 'receipt', 'warehouse', 'loyalty'];

/**
 * A project with habits: a flag that never works, a service that is down each morning, a lint finding that is mended at
 * once, and the same chores in every session. The first two deserve a note, and the others none before they run.
 */
export function makeHabitStore(dir: string): void {
  const index = Array.from({ length: SESSIONS }, (_, n) => {
    let count = 0;
    const id = (): string => `step-${count++}`;
    const run = (command: string, error?: string): s.LogEvent =>
      s.live(s.terminal(id(), command, error ? { status: 'FAILED', exitCode: 1, output: error } : { exitCode: 0 }));
    const edit = (path: string): s.LogEvent => s.live(s.changed(id(), s.change(path, 'old\n', `new ${n}\n`)));
    const part = PARTS[n % PARTS.length];
    const file = `src/${part}.ts`;
    const events = [
      s.prompt(id(), `work on ticket ${1000 + n} for the ${part}`),
      ...PARTS.map((other) => s.live(s.viewed(id(), `src/${other}.ts`))),
      edit(file),
      ...(n % 3 === 0 ? [run('npm run lint', `${file}:${n + 1}:7: unused variable 'draft'`), edit(file)] : []),
      run('npm run lint'),
      ...(n % 4 === 0
        ? [
            run('make migrate', 'error: the ledger database refused the connection'),
            run('docker compose up -d'),
            run('make migrate'),
          ]
        : []),
      ...(n % 5 === 0
        ? [run(`gh pr diff ${n} --stat`, 'unknown flag: --stat'), run(`gh pr diff ${n} --name-only`)]
        : []),
      ...CHORES.flatMap((chore) => [s.prompt(id(), chore), s.live(s.result(id(), `Done: ${chore}.`))]),
    ];
    const folder = join(dir, 'junie', `session-${n}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'events.jsonl'), s.junieLog(events, s.T0 + n * DAY));
    return s.indexRow(`session-${n}`, '/src/shop');
  });
  writeFileSync(join(dir, 'junie', 'index.jsonl'), s.jsonl(index));
}
