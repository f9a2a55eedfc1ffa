import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { connect } from 'node:net';
import { text as textOf } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { prompt } from '../../../fixtures/stores.js';
import { openArchive } from '../../../library/index.js';
import { edited, ran, said, useHistory } from '../../support/history.js';
import { type RunningViewer, startViewer } from '../../support/viewer.js';
import { newWorld } from '../../support/world.js';

const { world } = useHistory({
  pool: [
    'The hikari pool runs out',
    ran('make', 1, 'Error: pool exhausted'),
    edited('pool.kt'),
    ran('make'),
    said('Done'),
  ],
  'jwt@/src/auth': ['Rotate the tokens', said('Rotated')],
});
let viewer: RunningViewer;
beforeAll(async () => {
  viewer = await startViewer(world, ['--no-update']);
});
afterAll(() => viewer.stop());

const SLOW = { timeout: 60_000 };
const onLinux = process.platform === 'linux';

test('the public routes answer what the library does', async () => {
  const archive = await openArchive(world.db);
  onTestFinished(archive.close);
  expect(await viewer.json('/api/search?q=hikari&kind=prompt')).toEqual(
    await archive.search('hikari', { kind: 'prompt' }),
  );
  expect(await viewer.json('/api/sessions?project=auth&project=shop&limit=1')).toEqual(
    await archive.list({ project: ['auth', 'shop'], limit: 1 }),
  );
  expect(await viewer.json('/api/sessions/junie:pool?from=1&limit=2')).toEqual(
    await archive.show('pool', { from: 1, limit: 2 }),
  );
});

test('the page that it saves is the one that `show` prints', async () => {
  const { text } = await viewer.ask('/api/sessions/pool/html');
  expect(text).toContain('pool exhausted');
  expect(text).toBe((await world.call(['show', 'pool', '--format', 'html'])).stdout);
});

test.each([
  ['/api/search', {}, 400, '"q"'],
  ['/api/sessions?limit=x', {}, 400, 'whole number'],
  ['/api/sessions?limit=10001', {}, 400, 'at most'],
  ['/api/sessions?source=emacs', {}, 400, 'no source "emacs"'],
  ['/api/sessions?sort=colour', {}, 400, 'no sort order'],
  ['/api/sessions?since=soon', {}, 400, 'soon'],
  ['/api/sessions/nothing', {}, 404, 'No session'],
  ['/api/sessions/%E0%A4%A', {}, 404, 'No session'],
  ['/api/nothing', {}, 404, 'no route'],
  ['/assets/..%2F..%2Fcli%2Fmain.js', {}, 404, 'no such file'],
  ['/', { method: 'POST' }, 405, 'only be read'],
  ['/api/sql', { body: '{"sql":' }, 400, 'must be JSON'],
  ['/api/sql', { body: { sql: 1 } }, 400, 'must be JSON'],
  ['/api/sql', { body: { sql: 'SELEC 1' } }, 400, 'syntax error'],
  ['/api/sql', { body: { sql: ' '.repeat(2 ** 20) } }, 413, '1 MiB'],
])('the bad request %#, to %s, gets its cause', async (path, call, status, cause) => {
  const reply = await viewer.ask(path, call);
  expect([reply.status, JSON.parse(reply.text).error]).toEqual([status, expect.stringContaining(cause)]);
});

describe('the guards', () => {
  test.each([
    [{ authorization: '' }, 401],
    [{ authorization: 'Bearer wrong' }, 401],
    [{ host: 'other.example' }, 403],
    [{ origin: 'http://other.example' }, 403],
    [{ origin: 'http://127.0.0.1:1' }, 403],
    [{ origin: 'null' }, 403],
  ])('refuse %j', async (headers, status) => {
    for (const call of [viewer.ask('/api/sessions', { headers }), viewer.ask('/api/update', { headers, body: {} })]) {
      const reply = await call;
      expect([reply.status, Object.keys(JSON.parse(reply.text))]).toEqual([status, ['error']]);
    }
  });

  test('let the page in under either name of this machine', async () => {
    const host = `localhost:${viewer.url.port}`;
    expect((await viewer.ask('/api/sessions', { headers: { host, origin: `http://${host}` } })).status).toBe(200);
  });

  test('keep the page from loading from elsewhere, and history from the cache', async () => {
    const policy = String((await viewer.ask('/sessions/any')).headers['content-security-policy']);
    expect(policy).toMatch(/default-src 'none'; script-src 'self';/);
    expect((await viewer.ask('/api/sessions')).headers['cache-control']).toBe('no-store');
  });
});

describe('SQL', () => {
  const sql = (text: string, signal?: AbortSignal) => viewer.json('/api/sql', { body: { sql: text }, signal });
  const RUNAWAY = 'SELECT sum(hash(a.range, b.range)) FROM range(10000000) a, range(10000000) b';

  test('gives columns and rows, and large integers exactly', async () => {
    expect(await sql('SELECT session_id, 9007199254740993 AS n FROM sessions ORDER BY 1 LIMIT 1')).toMatchObject({
      columns: ['session_id', 'n'],
      rows: [['junie:jwt', '9007199254740993']],
      truncated: false,
    });
  });

  test('reads no other file, and lifts no limit', async () => {
    world.write('private.txt', 'not for the page');
    expect((await sql(`FROM read_text('${world.path('private.txt')}')`)).error).toContain('only from the archive');
    expect((await sql("SET memory_limit = '100GB'")).error).toContain('locked');
  });

  test('leaves nothing behind for the next query', async () => {
    expect((await sql('CREATE TEMP VIEW sessions AS SELECT 1; SELECT count(*) FROM sessions')).rows).toEqual([[1]]);
    expect((await sql('SELECT count(*) FROM sessions')).rows).toEqual([[2]]);
  });

  test.each([
    ['FROM range(10000)', 10_000, false],
    ['FROM range(100000000)', 10_000, true],
    ["SELECT repeat('x', 1000000) FROM range(20)", 15, true],
  ])('cuts %s to its limits', async (query, length, truncated) => {
    const reply = await sql(query);
    expect([reply.rows.length, reply.truncated]).toEqual([length, truncated]);
  });

  test('stops a query that takes too much memory', async () => {
    expect((await sql('SELECT len(list(range)) FROM range(2000000000)')).error).toMatch(/memory/i);
  });

  test.runIf(onLinux)('answers beside a runaway query, and ends it when its request is dropped', async () => {
    const children = () => readFileSync(`/proc/${viewer.pid}/task/${viewer.pid}/children`, 'utf8').trim();
    await expect.poll(children, SLOW).toBe('');
    const controller = new AbortController();
    const runaway = sql(RUNAWAY, controller.signal).catch((error) => error.name);
    await expect.poll(children, SLOW).not.toBe('');
    expect((await viewer.json('/api/search?q=hikari')).total).toBe(1);
    controller.abort();
    expect(await runaway).toBe('AbortError');
    await expect.poll(children, { timeout: 20_000 }).toBe('');
  });
});

test.runIf(onLinux)('it lets go of the archive when idle, and opens it again', async () => {
  const own = newWorld();
  own.copyArchive(world.db);
  const server = await startViewer(own, ['--no-update']);
  onTestFinished(server.stop);
  const descriptors = `/proc/${server.pid}/fd`;
  const held = () =>
    readdirSync(descriptors).filter(
      (name) => existsSync(`${descriptors}/${name}`) && readlinkSync(`${descriptors}/${name}`) === own.db,
    );
  for (const path of ['search?q=hikari', 'sessions/pool/html', 'overview', 'errors', 'status']) {
    expect((await server.ask(`/api/${path}`)).status).toBe(200);
  }
  await expect.poll(held, SLOW).toEqual([]);
  expect((await server.json('/api/search?q=hikari')).total).toBe(1);
});

test.each(['Transfer-Encoding: chunked\r\n\r\n2\r\n{"\r\n', 'Content-Length: 50\r\n\r\n{"'])(
  'a client that hangs up in the middle of its body is no failure (%#)',
  async (rest) => {
    const server = await startViewer(world, ['--no-update']);
    onTestFinished(server.stop);
    const complaints = textOf(server.stderr);
    const { host, port, searchParams } = server.url;
    const socket = connect(Number(port), '127.0.0.1');
    socket.write(
      `POST /api/sql HTTP/1.1\r\nHost: ${host}\r\nAuthorization: Bearer ${searchParams.get('token')}\r\nExpect: 100-continue\r\n${rest}`,
    );
    await once(socket, 'data');
    await once(socket.destroy(), 'close');
    expect((await server.ask('/api/sessions')).status).toBe(200);
    await server.stop();
    expect(await complaints).not.toMatch(/unexpectedly|aborted/);
  },
);

test('it starts without an archive, makes one, and moves on to the next', async () => {
  const fresh = newWorld();
  const server = await startViewer(fresh);
  onTestFinished(server.stop);
  expect((await server.json('/api/sessions')).error).toContain('There is no archive');

  fresh.junie('first', [prompt('p', 'a walrus')]);
  await server.ask('/api/update', { body: {} });
  const done = { phase: 'done', result: { sessions_added: 1 } };
  await expect.poll(async () => (await server.json('/api/state')).update, SLOW).toMatchObject(done);
  expect((await server.json('/api/search?q=walrus')).total).toBe(1);

  fresh.junie('second', [prompt('p', 'another walrus')]);
  await fresh.run();
  const descriptors = `/proc/${server.pid}/fd`;
  // The server also inherits the files that DuckDB has open for other tests of this process.
  const replacedFiles = () =>
    readdirSync(descriptors).filter(
      (name) =>
        existsSync(`${descriptors}/${name}`) && readlinkSync(`${descriptors}/${name}`) === `${fresh.db} (deleted)`,
    );
  if (onLinux) await expect.poll(replacedFiles, SLOW).toEqual([]);
  expect((await server.json('/api/search?q=walrus')).total).toBe(2);
});

test.each([
  [() => viewer.url.port, 'another program is using it'],
  [() => '70000', 'from 0 to 65535'],
])('a port that cannot be had is refused (%#)', (port, cause) => {
  expect(world.cli(['ui', '--no-open', '--port', port()])).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(cause),
  });
});
