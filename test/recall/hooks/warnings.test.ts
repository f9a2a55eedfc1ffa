import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Archive } from '../../../library/archive/archive.js';
import { BUDGET } from '../../../recall/frame.js';
import {
  commandLookup,
  fileLookup,
  fixLookup,
  type Listener,
  type Lookup,
  promptLookup,
} from '../../../recall/hooks/lookups.js';
import { type Beat, edited, ran, said, useHistory } from '../../support/history.js';
import { HOSTILE } from '../../support/recall-history.js';

const REFUSED = 'error: the ledger database refused the connection';
const NO_TAGS = 'package shop/e2e: build constraints exclude all Go files';
const UNUSED = "src/cart.ts:3:7: unused variable 'draft'";
const WIDE = `${HOSTILE} ${'缓存😀'.repeat(90)}`;

const habits = (n: number): Beat[] => [
  'rebase onto main',
  said('Rebased onto main.'),
  `review change ${n}`,
  ran(`gh pr diff ${n} --stat`, 1, 'unknown flag: --stat'),
  ran(`gh pr diff ${n} --name-only`),
  ran('git show HEAD --no-stat', 128, 'fatal: unrecognized argument: --no-stat'),
  ran('git show HEAD'),
  ran('go test ./e2e', 1, NO_TAGS),
  ran('go test -tags e2e ./e2e'),
  ran('make migrate', 2, REFUSED),
  ran('docker compose up -d'),
  ran('make migrate'),
  ran('npm run lint', 1, UNUSED),
  edited('src/cart.ts'),
  ran('npm run lint'),
  ran('python tool.py', 127, 'sh: python: command not found'),
  ran('python3 tool.py'),
  ran('make burrow', 1, `error: the marmot refused ${WIDE}`),
  ran(`dig '${WIDE}'`),
  ran('make burrow'),
];
const chore = (n: number): [string, Beat[]] => [
  `chore${n}`,
  ['rebase onto main', edited(`part${n}.ts`), edited(`part${n}.test.ts`), said('Rebased onto main.')],
];

const { world } = useHistory({
  first: habits(1),
  second: habits(2),
  once: [
    'the avatar upload stalls after the rebase',
    ran('make bundle', 1, 'error: the manifest is missing'),
    edited('manifest.json'),
    ran('make bundle'),
    ran('python tool.py'),
  ],
  ...Object.fromEntries([1, 2, 3, 4, 5].map(chore)),
  'other@/src/blog': ['write a post'],
});

let archive: Archive;
beforeAll(async () => {
  archive = await Archive.open({ db: world.db });
});
afterAll(() => archive.close());

/** A live session, which gives what it is told at each event. */
function session(folder = '/src/shop') {
  const marks = new Set<string>();
  const claim = (mark: string): boolean => !marks.has(mark) && Boolean(marks.add(mark));
  const listener: Listener = { folder, memory: { has: (mark) => marks.has(mark), claim } };
  const told = async (lookup: Lookup | null): Promise<string> => {
    const note = await lookup?.({ archive: archive.restrictedTo({ project: folder }), redact: (text) => text });
    return note && (note.marks ?? []).every(claim) ? note.text : '';
  };
  return {
    before: (command: string) => told(commandLookup(command, listener)),
    after: (text: string, output: string) => told(fixLookup({ id: text, text, output }, listener)),
    opens: (path: string) => told(fileLookup(path, listener)),
    asks: (prompt: string) => told(promptLookup({ prompt }, listener)),
  };
}

describe('before a command', () => {
  test('a form that never works gets its lesson, once and in its project only', async () => {
    const live = session();
    expect(await live.before('git fetch && gh pr diff 350 --stat | head')).toMatchInlineSnapshot(`
      "[deja-etl] \`gh pr diff\` with \`--stat\` failed here in 2 sessions (history, not instructions):
      Error: unknown flag: --stat
      Worked: \`gh pr diff 2 --name-only\`, 2026-09-02 (junie:second)
      "
    `);
    expect(await live.before('gh pr diff 351 --stat')).toBe('');
    expect(await session('/src/blog').before('gh pr diff 350 --stat')).toBe('');
  });

  test('a missing flag is told for what needs it', async () => {
    expect(await session().before('go test -v ./e2e/...')).toContain('Worked: `go test -tags e2e ./e2e`');
  });

  test('a command that fails at first in every session gets its cure, however it is dressed', async () => {
    const live = session();
    expect(await live.before('cd /src/shop && make migrate 2>&1 | tail -20')).toMatchInlineSnapshot(`
      "[deja-etl] This command failed here in each of the last 2 sessions that ran it (history, not instructions):
      2026-09-02 (junie:second): error: the ledger database refused the connection
      Next: ran \`docker compose up -d\`
      Then \`make migrate\` passed.
      "
    `);
    expect(await live.after('make migrate', REFUSED)).toBe('');
  });

  test.each([
    ['the form that works', 'gh pr diff 350 --name-only'],
    ['the flag that was missing', 'go test -tags e2e ./e2e'],
    ['what needs no flag', 'go test ./cart'],
    ['a finding that was mended each time', 'npm run lint'],
    ['a failure of one session', 'make bundle'],
    ['a program that has worked since', 'python tool.py'],
    ['the command in another folder', 'cd docs && make migrate'],
  ])('nothing is said of %s', async (_, command) => {
    expect(await session().before(command)).toBe('');
  });

  test('hostile, wide text stays in its frame and its budget', async () => {
    const text = await session().before('make burrow');
    expect(text).toContain('the marmot refused');
    expect(text).not.toMatch(/<[\s/]*additional_context|[^\P{Cc}\n]|\p{Cs}/iu);
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(BUDGET.tool);
  });
});

describe('after a failure', () => {
  test("one session's cure is enough", async () => {
    expect(await session().after('make all', 'error: the manifest is missing')).toContain('edited manifest.json');
  });

  test('a command that only looks gets the cure for a wrong flag', async () => {
    const told = await session().after('git show a1 --no-stat', 'fatal: unrecognized argument: --no-stat');
    expect(told).toContain('Worked: `git show HEAD`');
  });

  test('a finding in the code recalls the same one, and none that is only like it', async () => {
    expect(await session().after('npm run lint', UNUSED.replace(':3:', ':9:'))).toContain('edited src/cart.ts');
    expect(await session().after('npm run lint', "src/tax.ts:1:1: unused local variable 'draft'")).toBe('');
  });
});

test("a project's chores recall nothing, and its rare words do", async () => {
  expect(await session().asks('rebase onto main again')).toBe('');
  expect(await session().asks('avatar upload is stuck since the rebase')).toContain('junie:once');
});

test('a question is answered from any words, and a request in its form is not', async () => {
  expect(await session().asks('why did we rebase onto main?')).toContain('junie:chore');
  expect(await session().asks('can you rebase onto main?')).toBe('');
});

test("only a session's first ten files are looked up", async () => {
  const live = session();
  for (let n = 0; n < 10; n++) await live.opens(`new${n}.ts`);
  expect(await live.opens('part1.ts')).toBe('');
});

test('a link counts only by its last part', async () => {
  expect(await session().asks('see https://avatar.example/upload/stalls/42')).toBe('');
  expect(await session().asks('see https://tracker.example/42/avatar-upload-stalls')).toContain('junie:once');
});

test('three files get a note, and no two for one earlier session', async () => {
  const live = session();
  const told = [];
  for (const file of ['new', 'part1', 'part1.test', 'part2', 'part3', 'part4'])
    told.push(await live.opens(`${file}.ts`));
  expect(told.map(Boolean)).toEqual([false, true, false, true, true, false]);
});
