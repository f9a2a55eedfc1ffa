import { expect, test } from 'vitest';
import * as c from '../../../fixtures/claude-log.js';
import { openArchive } from '../../../library/archive/archive.js';
import { type Filter, parseFilter } from '../../../query/filter.js';
import { findLessons } from '../../../query/lessons/lessons.js';
import { lessons as lessonsMode } from '../../../recall/mcp/lessons.js';
import { type Beat, edited, ran, useHistory } from '../../support/history.js';

/** Two sessions of a project of its own. */
const twice = (project: string, beats: (n: number) => Beat[]) =>
  Object.fromEntries([1, 2].map((n) => [`${project}-${n}@/src/${project}`, ['go', ...beats(n)]]));

const NO_FLAG = 'unknown flag: --wide';
const NO_TAG = 'package shop/e2e: build constraints exclude all Go files';
const NO_DATABASE = 'Error: connection refused by the database';
const REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n";

const history = useHistory(
  {
    ...twice('flag', (n) => [
      ran(`kubectl get pods ${n}7 --wide`, 1, NO_FLAG),
      ran('ls'),
      ran(`kubectl get pods ${n}7 -o wide 2>&1 | head`),
      ran('kubectl get pods --wide 2>&1 | grep web'),
    ]),
    ...twice('address', (n) => [
      ran(`gh api repos/o/r/issues/${n}/labels/${n}5/notes -f body="A reply, which is ${'very '.repeat(20)}long"`),
      ran(`gh api repos/o/r/issues/labels/${n}6/notes -f body="Another reply"`, 1, 'gh: Not Found (HTTP 404)'),
      ran('git status'),
    ]),
    ...twice('tag', (n) => [ran(`go test ./e2e -run T${n}`, 1, NO_TAG), ran(`go test -tags=e2e ./e2e -run T${n}`)]),
    ...twice('variable', () => [ran('npm test', 1, 'Error: TZ is required'), ran('CI=1 TZ=UTC npm test')]),
    ...twice('folder', () => [ran('npm test', 1, 'npm error Missing script: "test"'), ran('cd web && npm test')]),
    ...twice('program', (n) => [
      ran(`docker-compose ${n === 1 ? 'up' : 'down'}`, 127, 'zsh: command not found: docker-compose'),
      ran('which docker-compose docker'),
      ran(`docker compose ${n === 1 ? 'up' : 'down'} `),
    ]),
    ...twice('unrelated', () => [ran('make serve', 2, 'make: No rule to make target'), ran('./dev.sh')]),
    ...twice('quoted', () => [
      ran('gh pr edit --title x', 1, 'GraphQL: this is deprecated'),
      ran(String.raw`body=$'It\'s ready; run it'; gh api pulls -X PATCH`),
    ]),
    ...twice('cure', (n) => [
      ran('make test', 1, NO_DATABASE),
      ...(n === 1 ? [ran('touch notes')] : []),
      ran('pg_ctl start'),
      ran('make test'),
    ]),
    ...twice('setting', () => [ran('make run', 1, 'Error: the token has expired'), edited('.env'), ran('make run')]),
    ...twice('retry', () => [ran('git fetch', 1, 'fatal: the remote end hung up'), ran('git fetch')]),
    ...twice('mended', () => [
      ran('go test ./...', 1, '--- FAIL: TestTotal (0.00s)\nFAIL'),
      edited('total.go'),
      ran('go test -v ./...'),
    ]),
    ...twice('thrown', () => [
      ran('npm test', 1, 'TypeError: sum is not a function'),
      edited('sum.ts'),
      ran('npm test'),
    ]),
    ...twice('conflict', () => [
      ran('git rebase main', 1, 'CONFLICT (content): Merge conflict in package.json'),
      edited('package.json'),
      ran('git rebase main'),
    ]),
    ...twice('narrowed', () => [ran('pytest', 1, 'FAILED a.py::test_sum - KeyError'), ran('pytest -k other')]),
    ...twice('overridden', () => [
      ran('git commit -m x', 1, 'error: hook said no'),
      ran('git commit --no-verify -m x'),
    ]),
    ...twice('usual', () => [
      ran('curl host/a/b/c/d/e'),
      ran('curl host/a/b/c/d/e', 1, 'curl: could not connect'),
      ran('curl host/a/b/c/d/e/f'),
    ]),
    'once@/src/once': ['go', ...[1, 2].flatMap(() => [ran('kubectl get --wide', 1, NO_FLAG), ran('kubectl get')])],
  },
  (world) => {
    const refusals = ['why that?', 'never push from /home/ann/src \u001b[31m', ''].flatMap((words, n) => [
      c.call(`t${n}`, 'Bash', { command: `git push ${n}` }),
      c.error(`t${n}`, REFUSED + words),
    ]);
    world.configure({ claudeRoots: [world.path('claude')] });
    const id = '00000000-0000-4000-8000-000000000001';
    world.write(
      `claude/projects/-src-said/${id}.jsonl`,
      c.log(id, [c.user('u', 'go'), ...refusals], { cwd: '/src/said' }),
    );
  },
);

const lessons = (filter: Filter, limit = 20) => findLessons(history.db, filter, limit);
const of = (project: string) => lessons(parseFilter({ project }));

test.each([
  ['flag', 'kubectl get pods', '--wide', null, 'kubectl get pods 27 -o wide'],
  [
    'address',
    'gh api',
    'repos/o/r/issues/labels/N/notes',
    null,
    'gh api repos/o/r/issues/2/labels/25/notes -f body="…"',
  ],
  ['tag', 'go test', null, '-tags', 'go test -tags=e2e ./e2e -run T2'],
  ['variable', 'npm test', null, 'TZ', 'CI=1 TZ=UTC npm test'],
  ['folder', 'npm test', null, 'cd web', 'cd web && npm test'],
  ['program', 'docker-compose', null, null, 'docker compose down'],
  ['quoted', 'gh pr edit', null, null, 'gh api pulls -X PATCH'],
  ['unrelated', 'make serve', null, null, './dev.sh'],
])('a form that worked: %s', async (project, program, wrong, without, worked) => {
  expect(await of(project)).toMatchObject({
    commands: [{ project, program, with: wrong, without, worked, sessions: 2, failures: 2 }],
    errors: [],
  });
});

test.each([
  ['cure', 'command', 'pg_ctl start'],
  ['setting', 'edit', '.env'],
  ['retry', 'retry', null],
])('an error that comes back: %s', async (project, kind, text) => {
  expect(await of(project)).toMatchObject({
    commands: [],
    errors: [{ sessions: 2, cure: { kind, text, sessions: 2 } }],
  });
});

test.each(['mended', 'thrown', 'conflict', 'narrowed', 'overridden', 'usual', 'once'])(
  'no lesson: %s',
  async (project) => {
    expect(await of(project)).toMatchObject({ commands: [], errors: [] });
  },
);

test('what was said comes with the step that was refused, and questions come last', async () => {
  expect((await of('said')).corrections.map(({ text, refused }) => [text.slice(0, 10), refused.text])).toEqual([
    ['never push', 'git push 1'],
    ['why that?', 'git push 0'],
  ]);
});

test('all projects are covered, up to the limit, but for those that are hidden', async () => {
  expect((await lessons(parseFilter(), 1)).omitted).toEqual({ commands: 7, errors: 2, corrections: 1 });
  const shown = await lessons({ ...parseFilter(), withoutProjects: ['flag', 'cure', 'said'] });
  expect([shown.commands.length, shown.errors.length, shown.corrections.length]).toEqual([7, 2, 0]);
});

test('only the sessions of the dates count', async () => {
  const [second] = (await of('flag')).commands[0]?.places ?? [];
  expect(second?.session_id).toBe('junie:flag-2');
  const from = Date.parse(second?.occurred_at ?? '') - 3_600_000;
  expect((await lessons({ ...parseFilter({ project: 'flag' }), from })).commands).toEqual([]);
});

test('the command hides the home folder and control characters, and exits 1 without a lesson', async () => {
  const { stdout } = await history.world.call(['lessons']);
  expect(stdout).toContain('kubectl get pods with --wide: failed 2× in 2 sessions');
  expect(stdout).toContain('never push from ~/src ␛[31m');
  expect((await history.world.call(['lessons', '--project', 'mended'])).status).toBe(1);
});

test('an agent is told both forms and their session, and nothing of a hidden project', async () => {
  const archive = await openArchive(history.world.db);
  const asked = lessonsMode(archive.restrictedTo({ withoutProjects: ['said'] }), '', {});
  const text = [...((await asked.finally(archive.close)).blocks as string[])].join('\n');
  expect(text).toMatch(/Worked: kubectl get pods 27 -o wide\n {2}Entry \w+, .*\(junie:flag-2\) in flag/);
  expect(text).not.toContain('never push');
});
