import { beforeAll, expect, test } from 'vitest';
import { Archive } from '../../../library/archive/archive.js';
import { openArchive } from '../../../library/index.js';
import { edited, ran, useHistory } from '../../support/history.js';

const ERROR = 'Error: pool exhausted after 30000 ms';
const { world } = useHistory({
  pool: ['checkout hangs', ran('make load', 1, ERROR), edited('db/Pool.kt'), ran('make load')],
  "jwt@/src/it's here": ['refresh the token'],
});

let archive: Archive;
beforeAll(async () => {
  archive = await openArchive(world.db);
  return archive.close;
});

test.each([
  [['list', '--limit', '1'], () => archive.list({ limit: 1 })],
  [['show', 'pool', '--from', '1', '--limit', '2'], () => archive.show('pool', { from: 1, limit: 2 })],
  [['how', 'make'], () => archive.how('make')],
  [['fix', ERROR], () => archive.fix(ERROR)],
  [['blame', 'Pool.kt'], () => archive.blame('Pool.kt')],
  [['stats', '--by', 'project'], () => archive.stats({ by: 'project' })],
])('it answers as %j does', async (args, call) => {
  const { status, stdout } = await world.call([...args, '--json']);
  expect([status, JSON.parse(stdout)]).toEqual([0, await call()]);
});

test.each([
  [['list', '--source', 'juni'], () => archive.list({ source: 'juni' })],
  [['how', 'make', '--limit', '0'], () => archive.how('make', { limit: 0 })],
  [['show', 'pool', '--from', '1.5'], () => archive.show('pool', { from: 1.5 })],
])('it refuses with the message of %j', async (args, call) => {
  const { status, stderr } = await world.call(args);
  expect([status, stderr]).toEqual([2, expect.stringContaining(await call().catch((error) => error.message))]);
});

test('a group that does not exist never reaches SQL', async () => {
  await expect(archive.stats({ by: 'text' })).rejects.toThrow('There is no group "text"');
});

test('source is one or several', async () => {
  const count = async (source) => (await archive.list({ source })).sessions.length;
  expect([await count('jetbrains'), await count('junie'), await count(['jetbrains', 'junie'])]).toEqual([0, 2, 2]);
});

test('SQL takes parameters by place or by name', async () => {
  const query = 'SELECT native_id FROM sessions WHERE project = ';
  expect(await archive.sql(`${query}$1`, ["it's here"])).toEqual([{ native_id: 'jwt' }]);
  expect(await archive.sql(`${query}$name LIMIT $n`, { name: 'shop', n: 1 })).toEqual([{ native_id: 'pool' }]);
  const values = [1.5, 2 ** 40, 2n ** 60n, null, true];
  expect(await archive.sql('SELECT ? a, ? b, ? c, ? d, ? e', values).then(([row]) => Object.values(row))).toEqual(
    values,
  );
  await expect(archive.sql(`${query}$1`)).rejects.toThrow(/parameter/i);
});

test('a time has a zone only if it has one in SQL, and any year is printed', async () => {
  const [row] =
    await archive.sql(`SELECT TIMESTAMPTZ '2026-09-01 10:00:00+02' AS zoned, TIMESTAMP '2026-09-01 10:00:00' AS plain,
    TIMESTAMP_NS '2026-09-01 10:00:00' AS nanos, TIMESTAMPTZ '290000-06-15 12:00:00+00' AS far, 'infinity'::TIMESTAMP AS never`);
  expect(row).toEqual({
    zoned: '2026-09-01T08:00:00.000Z',
    plain: '2026-09-01T10:00:00.000',
    nanos: '2026-09-01T10:00:00.000',
    far: expect.stringMatching(/^290000-06-1/),
    never: 'infinity',
  });
});

test('a signal stops a query', async () => {
  const own = await Archive.open(world);
  const endless = own.streamSql('SELECT sum(hash(range)) FROM range(1e15::BIGINT)', {
    signal: AbortSignal.timeout(50),
  });
  await expect(endless.finally(() => own.close())).rejects.toMatchObject({ name: 'TimeoutError' });
});
