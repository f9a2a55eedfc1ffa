import { afterAll, beforeAll, expect, test } from 'vitest';
import { answer, at, bash, log, PROJECT, user } from '../../fixtures/claude-log.js';
import { type Archive, openArchive } from '../../library/index.js';
import { parseTimeRange } from '../../pipeline/time-range.js';
import { World } from '../support/world.js';

const world = new World();
let archive: Archive;

beforeAll(async () => {
  const onTax = [user('b', 'round the levy'), ...bash('c', 'make levy'), answer('d', 'Rounded.')];
  const moved = [user('a', 'look at invoices'), ...bash('e', 'make invoices')];
  const lines = [...moved, ...onTax.map((line) => ({ ...line, gitBranch: 'tax' }))];
  world.write(`claude/${PROJECT}/moved.jsonl`, log('moved', lines));
  const stayed = [
    user('f', 'print invoices', { timestamp: at(60) }),
    user('g', 'twice', { gitBranch: undefined, timestamp: at(61) }),
  ];
  world.write(`claude/${PROJECT}/stayed.jsonl`, log('stayed', stayed));
  await world.call(['run', '--claude-root', world.path('claude')]);
  archive = await openArchive(world.db);
});
afterAll(async () => {
  await archive.close();
  world.dispose();
});

const ids = (rows: readonly { session_id: string }[]) => rows.map(({ session_id }) => session_id).sort();

test('a branch keeps the sessions that have a step on it', async () => {
  expect(ids((await archive.list({ branch: 'tax' })).sessions)).toEqual(['claude:moved']);
  expect(ids((await archive.list({ branch: ['main', 'x'] })).sessions)).toEqual(['claude:moved', 'claude:stayed']);
  expect((await archive.list({ branch: "ta'" })).sessions).toEqual([]);
  await expect(archive.list({ branch: '' })).rejects.toThrow('branch is empty');
});

test("a branch keeps only its own steps, and a step without one is on its session's", async () => {
  const texts = async (id: string, branch: string) =>
    (await archive.show(id, { branch })).entries.map(({ text }) => text);
  expect(await texts('moved', 'tax')).toEqual(['round the levy', 'make levy', 'Rounded.']);
  expect(await texts('stayed', 'main')).toEqual(['print invoices', 'twice']);
  expect((await archive.how('make', { branch: 'main' })).commands).toMatchObject([{ command: 'make invoices' }]);
  expect(ids((await archive.search('levy', { branch: 'tax' })).hits)).toEqual(['claude:moved']);
  expect((await archive.search('levy', { branch: 'main' })).hits).toEqual([]);
  expect((await archive.stats({ branch: 'main' })).total).toMatchObject({ sessions: 2, prompts: 3, commands: 1 });
});

test('latest is the last active session that passes the filter', async () => {
  expect((await archive.show('latest')).session.session_id).toBe('claude:stayed');
  expect((await archive.show('latest', { branch: 'tax' })).session.session_id).toBe('claude:moved');
  await expect(archive.show('latest', { until: '2001-01' })).rejects.toThrow('none is the latest');
  await expect(archive.forgettable(['latest'], [])).rejects.toThrow('No session has the id');
});

test.each([
  ['friday', new Date(2026, 8, 11)],
  ['Tuesday', new Date(2026, 8, 15)],
  ['wed', new Date(2026, 8, 9)],
  ['30min', new Date(2026, 8, 15, 11, 30)],
])('%s, seen from noon on a Tuesday', (text, from) => {
  expect(parseTimeRange(text, new Date(2026, 8, 15, 12)).from).toBe(from.getTime());
});
