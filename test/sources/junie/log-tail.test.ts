import { appendFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { latestSteps } from '../../../sources/junie/log-tail.js';
import { World } from '../../support/world.js';

const world = new World();
const path = world.path('events.jsonl');
const ran = (command: string, exitCode: number): string =>
  s.junieLog([s.live(s.terminal(command, command, { exitCode }))]);
const COMPACTION = s.junieLog([s.live({ kind: 'ContextCompactionBlockUpdatedEvent', stepId: 'squeeze' })]);
const NOISE = s.junieLog([s.live(s.markdown('m', 'thinking'))]);

afterAll(() => world.dispose());

test('a look gives what the log has gained, and the steps that were left open', async () => {
  world.write('events.jsonl', ran('make', 2) + COMPACTION);
  const first = await latestSteps(path);
  appendFileSync(path, NOISE);
  const ids = async (since: string) => {
    const { command, compaction } = await latestSteps(path, { since });
    return [command?.id, compaction?.id];
  };
  expect(await ids(first.bookmark([]))).toEqual([undefined, undefined]);
  expect(await ids(first.bookmark(['command', 'compaction']))).toEqual(['make', 'squeeze']);
  appendFileSync(path, ran('lint', 1));
  expect(await ids(first.bookmark(['command']))).toEqual(['lint', undefined]);
  expect(first.bookmark(['command'])).not.toContain('make');
});

test('a command that plainly passed closes the failure before it', async () => {
  world.write('events.jsonl', ran('make', 2));
  const since = (await latestSteps(path)).bookmark(['command']);
  appendFileSync(path, ran('lint', 0));
  expect((await latestSteps(path, { since, isBelieved: () => true })).command).toBeNull();
  expect((await latestSteps(path, { since, isBelieved: () => false })).command?.id).toBe('lint');
});

test('a line that was half written is read again', async () => {
  const line = ran('make', 2);
  world.write('events.jsonl', NOISE + line.slice(0, -9));
  const since = (await latestSteps(path)).bookmark([]);
  appendFileSync(path, line.slice(-9));
  expect((await latestSteps(path, { since })).command?.id).toBe('make');
});

test('a bookmark that is cut, or from a log that was written anew, is not followed', async () => {
  world.write('events.jsonl', ran('make', 2) + NOISE);
  const since = (await latestSteps(path)).bookmark([]);
  expect((await latestSteps(path, { since: since.slice(0, -2) })).command?.id).toBe('make');
  for (const rest of ['', NOISE, NOISE + NOISE]) {
    world.write('events.jsonl', ran('lint', 2) + rest);
    expect((await latestSteps(path, { since })).command?.id).toBe('lint');
  }
});
