import { expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { type Filter, parseFilter } from '../../../query/filter.js';
import { blameFile } from '../../../query/sessions/blame.js';
import { type Beat, edited, read, useHistory } from '../../support/history.js';

const renamed =
  (from: string, to: string): Beat =>
  (id) =>
    s.changed(id, { ...s.change(from, 'a\n', 'a\n'), afterRelativePath: to });

const history = useHistory({
  born: ['write the pool', edited('/src/shop/db/Conn.kt')],
  moved: ['rename it', renamed('db/Conn.kt', 'db/Source.kt')],
  again: ['rename it again', renamed('db/Source.kt', 'db/Pool.kt')],
  tuned: [
    'explain',
    read('db/Pool.kt'),
    'raise the limit',
    'Yes, go ahead.',
    edited('db/Pool.kt'),
    edited('db/Pool.kt'),
  ],
  near: ['others', edited('db/ThreadPool.kt'), edited('db/Pool.kt', { status: 'FAILED' }), read('/etc/hosts')],
  'namesake@/src/blog': ['blog', edited('db/Conn.kt')],
  'windows@C:\\Work\\App': ['port', edited('C:\\Work\\App\\src\\Main.cs')],
});

const blame = (path: string, filter: Filter = parseFilter()) => blameFile(history.db, path, filter, 10);
const POOL = ['tuned', 'again', 'moved', 'born'];

test.each([
  ['Pool.kt', POOL],
  ['./db/Pool.kt:42:7', POOL],
  ['db\\Pool.kt', POOL],
  ['shop/db/Pool.kt', POOL],
  ['file:///src/shop/db/Pool.kt', POOL],
  ['/home/elsewhere/shop/db/Pool.kt', POOL],
  ['/src/blog/db/Pool.kt', []],
  ['/src/blog/db/Conn.kt', ['namesake']],
  ['Conn.kt', ['namesake', 'moved', 'born']],
  ['/src/shop/db/', ['near', ...POOL]],
  ['/src/blog', ['namesake']],
  ['c:/work/app/SRC/main.cs', ['windows']],
  ['src/main.cs', ['windows']],
  ['/etc/hosts', ['near']],
  ['ool.kt', []],
  ['%.kt', []],
])('blame %s', async (path, expected) => {
  expect((await blame(path)).map(({ session_id }) => session_id.slice('junie:'.length))).toEqual(expected);
});

test('a session tells what it did, and the request behind a mere yes', async () => {
  expect((await blame('db/Pool.kt'))[0]).toMatchObject({
    edits: 2,
    reads: 1,
    lines_added: 2,
    seq: 4,
    asked: ['raise the limit'],
  });
});

test('filters leave sessions and entries out', async () => {
  const filter = { ...parseFilter(), withoutProjects: ['blog'], withoutSessions: ['junie:moved'] };
  expect(await blame('Conn.kt', filter)).toMatchObject([{ session_id: 'junie:born' }]);
  expect(await blame('Pool.kt', parseFilter({ kind: 'file_view' }))).toMatchObject([{ edits: 0, asked: ['explain'] }]);
});
