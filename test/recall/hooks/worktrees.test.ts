import { randomUUID } from 'node:crypto';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type * as s from '../../../fixtures/stores.js';
import { commandRecord } from '../../../query/commands/command-record.js';
import { findCommands } from '../../../query/commands/how.js';
import { parseFilter } from '../../../query/filter.js';
import { blameFile } from '../../../query/sessions/blame.js';
import { payloadOf } from '../../../recall/hooks/payload.js';
import { answerHook, type HookName } from '../../../recall/hooks/plain-hooks.js';
import { edited, ran, useHistory } from '../../support/history.js';

const TREE = '/src/shop-junie-wt-01';
const CONFIG = { projectAliases: { '/old/store': '/src/shop' }, redact: ['acme'] };

const history = useHistory(
  {
    'old@/old/store': ['write the pool', edited('db/Pool.kt'), ran('pytest /old/store/tests')],
    [`tree@${TREE}`]: [
      'tune the pool',
      ran(`cd ${TREE}/api && make check`, 1, 'error: the pool is exhausted'),
      edited('db/Pool.kt'),
      ran(`cd ${TREE}/api && make check`),
      ran(`pytest ${TREE}/tests`, 1, 'error: no fixture'),
    ],
    main: ['tune it in a worktree', edited('/src/shop/.claude/worktrees/a/db/Pool.kt'), ran('pytest /src/shop/tests')],
    'other@/src/shop-admin': ['roles', edited('db/Pool.kt')],
    'client@/src/acme': ['the merger', edited('plan.md')],
  },
  (world) => {
    world.configure(CONFIG);
    // No session has run in this worktree yet.
    world.write('fresh/.git', 'gitdir: /src/shop/.git/worktrees/fresh\n');
  },
);
const { world } = history;
const ALL = ['junie:main', 'junie:tree', 'junie:old'];

function hook(name: HookName, folder: string, fields: s.Fields = {}): Promise<string> {
  const payload = payloadOf({ session_id: randomUUID(), project_path: folder, ...fields });
  const options = { db: world.db, config: world.config, stamps: world.path('stamps') };
  return answerHook(name, payload, options, new AbortController().signal);
}

const cited = (note: string) => note.match(/junie:\w+/g) ?? [];
const folders = () => ['/src/shop', TREE, '/old/store', world.path('fresh')];

beforeEach(() => {
  for (const name of ['HOME', 'JUNIE_HOME', 'DEJA_JUNIE_ROOT']) vi.stubEnv(name, world.env[name]);
  world.configure(CONFIG);
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test('hooks recall the same from a checkout, its worktrees and its old place', async () => {
  for (const folder of folders()) {
    const tool = async (tool_input: s.Fields) => hook('hook-tool', folder, { tool_input });
    expect(cited(await hook('hook-context', folder)), folder).toEqual(ALL);
    expect(cited(await tool({ file_path: 'db/Pool.kt' })), folder).toEqual(ALL);
    const record = (line: string) => commandRecord(history.db, line, folder, parseFilter({ project: '/src/shop' }));
    expect(await record('cd api && make check'), folder).toMatchObject({ failures: 1, runs: 2 });
    expect(await record(`pytest ${folder}/tests`), folder).toMatchObject({ failures: 1, runs: 3 });
    expect(await record('make check'), folder).toBeNull();
  }
});

test.each(['shop', 'SHOP', '/src/Shop'])('noRecall %s silences them all', async (entry) => {
  world.configure({ ...CONFIG, noRecall: [entry] });
  for (const folder of folders()) expect(await hook('hook-context', folder), folder).toBe('');
});

test('a project whose name is redacted is recalled, unless noRecall lists it', async () => {
  expect(cited(await hook('hook-context', '/src/acme'))).toEqual(['junie:client']);
  world.configure({ ...CONFIG, noRecall: ['acme'] });
  expect(cited(await hook('hook-context', '/src'))).toEqual(['junie:other', ...ALL]);
});

test('blame sees one file', async () => {
  for (const path of [...folders().flatMap((folder) => [`${folder}/db/Pool.kt`, folder]), 'shop/db/Pool.kt']) {
    const sessions = await blameFile(history.db, path, parseFilter(), 10);
    expect(
      sessions.map(({ session_id }) => session_id),
      path,
    ).toEqual(ALL);
  }
});

test('how sees one command', async () => {
  const how = (words: string) => findCommands(history.db, words, parseFilter(), 10);
  expect(await how('pytest')).toMatchObject([{ command: 'pytest /src/shop/tests', worked: 2, failed: 1 }]);
  expect(await how('make')).toMatchObject([{ command: 'make check', directory: 'api' }]);
});

test('in a worktree, "." is the whole project, and its folder is itself', () => {
  vi.spyOn(process, 'cwd').mockReturnValue(world.path('fresh'));
  expect(parseFilter({ project: ['.', world.path('fresh')] }).projects).toEqual(['/src/shop', world.path('fresh')]);
});
