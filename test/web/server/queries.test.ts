import { afterAll, beforeAll, expect, test } from 'vitest';
import { Archive } from '../../../library/archive/archive.js';
import { findMatches } from '../../../web/transcript/find-matches.js';
import { edited, ran, read, said, useHistory } from '../../support/history.js';

const history = useHistory({
  first: [
    'Raise the pool',
    read('src/pool.kt'),
    ran('make', 1, 'building\nError: port 8080 is taken by pid 41'),
    edited('src/pool.kt'),
    said('Shall I go on?'),
    'yes',
    edited('src/pool.kt'),
    edited('README.md'),
  ],
  second: ['Lower it again', ran('make run', 2, 'Error: port 9090 is taken by pid 7'), edited('src/pool.kt')],
  'other@/src/auth': [
    'Elsewhere',
    ran('pytest', 1, 'KeyError: 100%_sure'),
    ran('ls', 0, 'Error: only a log'),
    edited('src/pool.kt'),
  ],
});
let archive: Archive;
beforeAll(async () => {
  archive = await Archive.open(history.world);
});
afterAll(() => archive.close());

test("a session's map has every entry, and its files", async () => {
  const { places, files } = await archive.sessionMap('first');
  expect(places.map(({ kind, failed }) => (failed ? 'failed' : kind)).join(' ')).toBe(
    'prompt file_view failed edit result prompt edit edit',
  );
  expect(files.map(({ full_path, edits }) => [full_path, edits])).toEqual([
    ['/src/shop/README.md', 1],
    ['/src/shop/src/pool.kt', 2],
  ]);
  expect((await archive.sessionMap(places[3].entry_id)).places).toEqual(places);
});

test.each([
  ['junie:first', 'POOL', [0, 1, 3, 6]],
  ['junie:first', 'taken by', [2]],
  ['junie:first', 'new s7', [7]],
  ['junie:first', '%', []],
  ['junie:other', '0%_s', [1]],
])('in %s, "%s" is in the entries %j', async (id, text, seqs) => {
  const matches = await findMatches(await archive.streamTranscript(id), text);
  const { places } = await archive.sessionMap(id);
  expect(places.flatMap(({ entry_id, seq }) => (matches[entry_id] ? seq : []))).toEqual(seqs);
});

test('changed files are found by parts of their path, and are apart by project', async () => {
  const found = async (words, options = {}) =>
    (await archive.editedFiles(words, options)).map(({ full_path, sessions }) => [full_path, sessions]);
  expect(await found('Pool src')).toEqual([
    ['/src/auth/src/pool.kt', 1],
    ['/src/shop/src/pool.kt', 2],
  ]);
  expect(await found('', { project: 'auth' })).toEqual([['/src/auth/src/pool.kt', 1]]);
});

test("a file's changes come latest first, each with its diff and the prompt that asked", async () => {
  const { changes, more } = await archive.fileChanges('/src/shop/src/pool.kt', {});
  expect(
    changes.map(({ session_id, asked, edits }) => [
      session_id,
      asked,
      edits.map(({ diff }) => /\+new \w+/.exec(diff)[0]),
    ]),
  ).toEqual([
    ['junie:second', 'Lower it again', ['+new s2']],
    ['junie:first', 'Raise the pool', ['+new s6']],
    ['junie:first', 'Raise the pool', ['+new s3']],
  ]);
  expect([more, (await archive.fileChanges('/src/shop/src/pool.kt', { limit: 1 })).more]).toEqual([false, true]);
});

test('failures with the same error are one, whatever its numbers', async () => {
  expect(await archive.recurringErrors({})).toMatchObject([
    { error: 'Error: port 9090 is taken by pid 7', command: 'make run', failures: 2, sessions: 2 },
    { error: 'KeyError: 100%_sure', failures: 1 },
  ]);
  expect(await archive.recurringErrors({ project: 'auth' })).toHaveLength(1);
});
