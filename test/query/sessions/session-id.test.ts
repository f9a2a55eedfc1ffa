import { beforeAll, expect, test } from 'vitest';
import { Archive } from '../../../library/archive/archive.js';
import { loadSettings } from '../../../library/settings/settings.js';
import { forget } from '../../../library/write/forget.js';
import { useHistory } from '../../support/history.js';

const GONE = ['task-3', 'monday-12345678'];
const KEPT = ['task-30', 'old-task-3', 'friday-12345678'];
const { world } = useHistory(Object.fromEntries([...GONE, ...KEPT].map((id) => [id, ['hello']])));

let archive: Archive;
beforeAll(async () => {
  const settings = await loadSettings({ db: world.db });
  await forget(
    settings,
    GONE.map((id) => `junie:${id}`),
    new AbortController().signal,
  );
  archive = await Archive.open(settings);
  return archive.close;
});

test.each(['junie:task-3', 'task-3', 'junie://sessions/task-3', 'monday'])('%s is already forgotten', async (id) => {
  await expect(archive.forgettable([id], [])).rejects.toThrow(/is already forgotten. Nothing was erased/);
});

test.each(['task-', 'junie:task', 'k-3', '12345678'])(
  '%s also fits a forgotten session, and erases none',
  async (id) => {
    await expect(archive.forgettable([id], [])).rejects.toThrow(/fits 2 sessions[\s\S]*is already forgotten/);
  },
);

test('the short id of each other session still names it for forget', async () => {
  const { sessions } = await archive.list();
  const ids = await archive.shortIds(sessions);
  expect(ids.size).toBe(KEPT.length);
  for (const [session_id, short] of ids) expect(await archive.forgettable([short], [])).toMatchObject([{ session_id }]);
});

test("an agent's link to a session works as its id", async () => {
  expect((await archive.show('junie://sessions/task-30')).session.session_id).toBe('junie:task-30');
});
