import { expect, test } from 'vitest';
import { newWorld } from '../support/world.js';

test('help for a command that does not exist is bad usage', async () => {
  const world = newWorld();
  expect(await world.call(['help', 'nope'])).toMatchObject({ status: 2, stderr: expect.stringContaining("'nope'") });
  expect(await world.call(['help', 'how'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('deja-etl how'),
  });
});
