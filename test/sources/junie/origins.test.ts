import { expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { junie } from '../../../sources/junie/source.js';
import { loadStates } from '../../support/scratch-store.js';

const STEP = '0b6f5c1e-7a52-4d0c-9c43-5e1f8a2d7b90';
const call = s.live(s.usage('m', 1, 100, 10));
const turn = (promptId: string, stepId: string): s.Fields[] => [
  s.prompt(promptId, 'build it'),
  call,
  s.live(s.terminal(stepId, 'make')),
];
const real = turn('prompt-260901-100000-k3vd', STEP);

/** The kinds of the entries of the second log that have an origin of the first. */
async function shared(first: string, second: string): Promise<string[]> {
  const { sessions } = await loadStates(junie, { 'a/events.jsonl': first, 'b/events.jsonl': second });
  const origins = new Set(sessions.get('junie:a')?.entries.flatMap(({ origin }) => origin ?? []));
  return (
    sessions.get('junie:b')?.entries.flatMap(({ origin, kind }) => (origin && origins.has(origin) ? kind : [])) ?? []
  );
}

test('a fork shares the prompts, steps and model calls that it copied, and none of its own', async () => {
  const parent = s.junieLog([...real, ...turn('prompt-260901-100003-aaaa', 's1')]);
  const fork = s.junieLog([...real, ...turn('prompt-260901-100003-bbbb', 's1')]);
  expect(await shared(parent, fork)).toEqual(['prompt', 'usage', 'command']);
});

test('the start of a task vouches for the model calls of a headless run', async () => {
  const log = s.junieLog([{ kind: 'TaskStartedEvent', taskId: 'task-260901-100000-ookc' }, call]);
  expect(await shared(log, log)).toEqual(['usage']);
});

test('equal ids at another time are no copy', async () => {
  expect(await shared(s.junieLog(real), s.junieLog(real, s.T0 + 60_000))).toEqual([]);
});

test('short ids prove nothing, even at one instant and after copied work', async () => {
  const log = s.junieLog([...real, ...turn('p2', 's2')]);
  expect(await shared(log, log)).toEqual(['prompt', 'usage', 'command']);
});

test('a session was made when the index says, or else when its name does', async () => {
  const [listed, unlisted] = ['session-260902-100000-aaaa', 'session-260903-100000-bbbb'];
  const archive = await loadStates(junie, {
    [`${listed}/events.jsonl`]: s.junieLog(real),
    [`${unlisted}/events.jsonl`]: s.junieLog(real),
    'index.jsonl': s.jsonl([s.indexRow(listed)]),
  });
  expect(archive.about(`junie:${listed}`).createdAt).toBe(s.T0);
  expect(archive.about(`junie:${unlisted}`).createdAt).toBe(new Date(2026, 8, 3, 10).getTime());
});
