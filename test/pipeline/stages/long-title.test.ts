import { expect, test } from 'vitest';
import { newWorld } from '../../support/world.js';

test('a huge title is cut between characters, and a long one stays whole', async () => {
  const world = newWorld();
  world.env.DEJA_CLAUDE_ROOT = world.path('claude');
  for (const [id, customTitle] of Object.entries({ huge: '😀'.repeat(50_000), long: 'w'.repeat(1000) })) {
    const lines = [
      { type: 'user', uuid: id, sessionId: id, cwd: '/src/shop', message: { role: 'user', content: `about ${id}` } },
      { type: 'custom-title', customTitle },
    ];
    world.write(`claude/projects/shop/${id}.jsonl`, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  }
  expect(await world.call(['run'])).toMatchObject({ status: 0 });
  const { stdout } = await world.call(['list', '--json']);
  expect(stdout).toContain(`"${'😀'.repeat(499)}…"`);
  expect(stdout).toContain(`"${'w'.repeat(1000)}"`);
});
