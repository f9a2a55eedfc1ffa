import { expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { hasTurnEnded } from '../../../sources/junie/turn-end.js';
import { newWorld } from '../../support/world.js';

const asked = s.prompt('p', 'find {"kind":"TaskState"}');
const done = s.live(s.result('r', 'Done.'));
const scouted = s.live(s.result('s', 'Seen.', { agent: { kind: 'CustomAgent', id: 'agent-1' } }));

test.each([
  ['a prompt', false, [asked]],
  ['a result', true, [asked, done]],
  ["a sub-agent's result", false, [asked, scouted]],
  ['a cancellation', true, [asked, { kind: 'CancelAgentEvent' }]],
  ['the next prompt', false, [asked, done, { kind: 'TaskState' }, asked]],
])('after %s, that the turn has ended is %s', (_, ended, events) => {
  const world = newWorld();
  world.junie('a', events);
  expect(hasTurnEnded(world.path('junie/a/events.jsonl'))).toBe(ended);
});
