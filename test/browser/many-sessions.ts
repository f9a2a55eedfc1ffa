import * as c from '../../fixtures/claude-log.js';
import * as s from '../../fixtures/stores.js';
import type { World } from '../support/world.js';

export const SESSIONS = 130;

export const idOf = (n: number): string =>
  `${(0xa1b20000 + n).toString(16)}-0000-4000-8000-${String(n).padStart(11, 'c')}f`;

/** Session `n` begins at 20:00 UTC, `n` days after 1 January 2026. That is the next day in Tokyo. */
export function writeSession(world: World, n: number, more: readonly c.Line[] = []): void {
  const project = n % 2 === 0 ? 'shop' : 'blog';
  const [filePath, content] = [`/src/${project}/file${n}.ts`, `export const n = ${n};\n`];
  const lines = [
    c.user(`p${n}`, `task ${n} about the ${n % 5 === 0 ? 'walrus' : 'otter'}`),
    c.call(`w${n}`, 'Write', { file_path: filePath, content }),
    c.result(`w${n}`, 'File created', { type: 'create', filePath, content, structuredPatch: [] }),
    c.call(`b${n}`, 'Bash', { command: 'npm test' }),
    c.error(`b${n}`, `Exit code 1\nTypeError: ${['pool', 'cart', 'feed'][n % 3]} is not a function`),
    c.answer(`a${n}`, 'Done.'),
  ].map((line, second) => ({ ...line, timestamp: new Date(Date.UTC(2026, 0, 1 + n, 20, 0, second)).toJSON() }));
  const shared = { cwd: `/src/${project}`, gitBranch: n % 3 === 0 ? `fix/${project}` : 'main' };
  world.write(`claude/projects/-src-${project}/${idOf(n)}.jsonl`, c.log(idOf(n), [...lines, ...more], shared));
}

export const loadSessions = (world: World) => world.run({ claudeRoots: [world.path('claude')] });

/** More than a list shows at first, in two projects, on three branches and over five months. */
export async function manySessions(world: World): Promise<void> {
  for (let n = 0; n < SESSIONS; n++) writeSession(world, n);
  world.junie('session-250915-140237-p7qx', [s.prompt('p', 'the oldest one')], Date.UTC(2025, 8, 15, 14));
  await loadSessions(world);
}
