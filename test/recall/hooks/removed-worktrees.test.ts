import { randomUUID } from 'node:crypto';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { findCommands } from '../../../query/commands/how.js';
import { parseFilter } from '../../../query/filter.js';
import { blameFile } from '../../../query/sessions/blame.js';
import { payloadOf } from '../../../recall/hooks/payload.js';
import { answerHook } from '../../../recall/hooks/plain-hooks.js';
import { edited, ran, useHistory } from '../../support/history.js';

const SHOP = '/home/ann/src/shop';
const BRANCH = `${SHOP}/.worktrees/ann/vat`;
const CITY = '/home/ann/conductor/workspaces/shop/oslo';
const UNSEEN = '/home/ann/.codex/worktrees/9f3c/shop';

const work = (dir: string) => ['tune the pool', edited('db/Pool.kt'), ran(`pytest ${dir}/tests`)] as const;
const history = useHistory({
  [`main@${SHOP}`]: [...work(SHOP)],
  [`branch@${BRANCH}`]: [...work(BRANCH)],
  [`city@${CITY}`]: [...work(CITY)],
  'blog@/home/ann/src/blog': ['a post', edited('db/Pool.kt')],
});
const { world } = history;
const ALL = ['junie:city', 'junie:branch', 'junie:main'];

async function recalled(folder: string): Promise<string[]> {
  const payload = payloadOf({ session_id: randomUUID(), project_path: folder });
  const options = { db: world.db, config: world.config, stamps: world.path('stamps') };
  return (await answerHook('hook-context', payload, options, new AbortController().signal)).match(/junie:\w+/g) ?? [];
}

beforeEach(() => {
  for (const name of ['HOME', 'JUNIE_HOME', 'DEJA_JUNIE_ROOT']) vi.stubEnv(name, world.env[name]);
  world.configure({});
});
afterEach(() => {
  vi.unstubAllEnvs();
});

test.each([SHOP, BRANCH, CITY, UNSEEN])('hooks and blame in %s see the whole project', async (folder) => {
  expect(await recalled(folder)).toEqual(ALL);
  const sessions = await blameFile(history.db, `${folder}/db/Pool.kt`, parseFilter(), 10);
  expect(sessions.map(({ session_id }) => session_id)).toEqual(ALL);
  world.configure({ noRecall: [SHOP] });
  expect(await recalled(folder)).toEqual([]);
});

test('how sees one command', async () => {
  expect(await findCommands(history.db, 'pytest', parseFilter(), 10)).toMatchObject([{ worked: 3 }]);
});
