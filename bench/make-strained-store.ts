// Codex histories with very many of one thing.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as c from '../fixtures/codex-log.js';
import { seededRandom } from '../fixtures/seeded-random.js';
import { write } from './make-dense-store.js';
import { syntheticText, times } from './make-store-text.js';

/** What a correct load must hold. */
interface Truth {
  readonly commands: number;
}

const SUBAGENT_COMMANDS = 100;

function writeThread(dir: string, n: number, meta: c.Line, lines: readonly c.Line[]): void {
  const id = c.uuid(100 + n);
  write(join(dir, 'codex', c.fileOf(id)), c.rollout([c.meta(id, meta), ...c.asked('go on'), ...lines], c.T0 + n * 1e4));
}

/** One command that prints about 4 kB between polls. */
export function makePolledStore(dir: string, polls: number): Truth {
  const pieces = times(polls, (n) => `${`request ${n} `.padEnd(4000, 'served ')}\n`);
  writeThread(dir, 0, {}, c.polled('npm start', pieces));
  return { commands: 1 };
}

/** One session, whose sub-agents have one name and overlap in time. */
export function makeSubagentStore(dir: string, subagents: number): Truth {
  const { logLine } = syntheticText(seededRandom(1));
  writeThread(dir, 0, {}, []);
  for (let n = 1; n <= subagents; n++) {
    const work = times(SUBAGENT_COMMANDS, (k) => c.ran(`call-${n}-${k}`, 'make', 0, times(10, logLine).join('\n')));
    writeThread(dir, n, c.spawnedBy(c.ROOT, 'worker'), work.flat());
  }
  return { commands: subagents * SUBAGENT_COMMANDS };
}

/** A session in each of many folders, which are worktrees of one checkout if they are `linked`. */
export function makeWorktreeStore(dir: string, folders: number, linked: boolean): Truth {
  for (let n = 0; n < folders; n++) {
    const cwd = join(dir, 'trees', String(n), 'shop');
    if (linked) write(join(cwd, '.git'), `gitdir: /src/shop/.git/worktrees/tree-${n}\n`);
    writeThread(dir, n, { cwd }, c.ran(`call-${n}`, 'make'));
  }
  return { commands: folders };
}

export function removeWorktrees(dir: string): void {
  rmSync(join(dir, 'trees'), { recursive: true, force: true });
}
