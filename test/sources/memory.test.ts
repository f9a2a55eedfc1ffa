// The command under a small heap, which stands in for logs that are many times as large.
import { expect, test } from 'vitest';
import * as claude from '../../fixtures/claude-log.js';
import * as c from '../../fixtures/codex-log.js';
import * as s from '../../fixtures/stores.js';
import { ADVICE } from '../../sources/problem-advice.js';
import { newWorld } from '../support/world.js';

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

function worldWith(files) {
  const world = newWorld();
  world.junie('small', [s.prompt('p', 'still here')]);
  for (const [name, content] of Object.entries(files)) {
    const [source] = name.split('/');
    world.env[`DEJA_${source.toUpperCase()}_ROOT`] = world.path(source);
    world.write(name, content);
  }
  world.env.NODE_OPTIONS += ' --max-old-space-size=200 --max-semi-space-size=4';
  return world;
}

test('a command that is polled 3,000 times loads', async () => {
  const pieces = times(3000, (n) => `${n === 5 ? '…9 tokens truncated…' : 'served'.repeat(50)} ${n}\n`);
  const world = worldWith({ [`codex/${c.fileOf(c.ROOT)}`]: c.rollout([c.meta(c.ROOT), ...c.polled('serve', pieces)]) });
  expect(world.cli(['run']).status).toBe(0);
  expect(await world.rows("SELECT output, truncated FROM entries WHERE kind = 'command'")).toEqual([
    [pieces.join(''), true],
  ]);
});

test('a log near the limit leaves the heap free for the next', async () => {
  // Redaction copies each text, and one character beyond Latin-1 doubles its memory.
  const answer = (n) => c.agentItem(`→ ${n} ghp_${'aB3xY9'.repeat(6)} ${'word '.repeat(200_000)}`);
  const log = (id) => [`codex/${c.fileOf(id)}`, c.rollout([c.meta(id), ...times(21, answer)])];
  const world = worldWith(Object.fromEntries([log('one'), log('two')]));
  expect(world.cli(['run']).status).toBe(0);
  expect(await world.rows("SELECT count(*)::INTEGER FROM entries WHERE kind = 'answer'")).toEqual([[42]]);
});

test('logs that would fill the heap are problems, which `doctor` keeps naming', async () => {
  const long = (n) => `→ ${n} ${'word '.repeat(200_000)}`;
  const world = worldWith({
    [`codex/${c.fileOf(c.ROOT)}`]: c.rollout([c.meta(c.ROOT), ...times(30, (n) => c.agentItem(long(n)))]),
    [`claude/${claude.PROJECT}/kept-whole.jsonl`]: claude.log(
      'kept-whole',
      times(110, (n) => claude.user(`u${n}`, long(n))),
    ),
    'jetbrains/Ide/workspace/w.xml': s.workspace([s.chat('c', ['<a/>'.repeat(2_000_000)])]),
  });
  expect(world.cli(['run']).status).toBe(3);
  expect(await world.rows('SELECT text FROM entries')).toEqual([['still here']]);
  expect(JSON.parse(world.cli(['run', '--json']).stdout).units_read).toBe(0);
  const problem = { code: 'unit-too-large', remedy: ADVICE['unit-too-large'] };
  const { problems, roots } = JSON.parse((await world.call(['doctor', '--json'])).stdout);
  expect(problems).toMatchObject(times(3, () => problem));
  // Under this process's larger heap they are due again.
  expect(roots.reduce((sum, root) => sum + root.units_due, 0)).toBe(3);
});
