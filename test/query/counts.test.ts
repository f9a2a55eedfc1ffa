import { beforeAll, expect, test } from 'vitest';
import { commandEnding, entryLabel } from '../../display/entry-label.js';
import { type Archive, openArchive } from '../../library/archive/archive.js';
import { commandRecord } from '../../query/commands/command-record.js';
import { parseFilter } from '../../query/filter.js';
import { edited, ran, useHistory } from '../support/history.js';

const history = useHistory({
  work: [
    'raise the limit',
    ran('make check', 1, 'error: the pool is too small'),
    edited('db/Pool.kt'),
    edited('db/Pool.kt', { status: 'FAILED' }),
    edited('db/Pool.kt', { status: 'REFUSED' }),
    edited('db/Failed.kt', { status: 'FAILED' }),
    edited('db/Refused.kt', { status: 'REFUSED' }),
    edited('db/Unfinished.kt', { status: 'IN_PROGRESS' }),
    ran('make check', null, '', { status: 'REFUSED' }),
    ran('make check'),
  ],
});

let archive: Archive;
beforeAll(async () => {
  archive = await openArchive(history.world.db);
  return archive.close;
});

test('every total, list and outline counts only the edit that was made', async () => {
  const statuses = await archive.sql("SELECT status FROM entries WHERE kind = 'edit' ORDER BY seq");
  expect(statuses.map(({ status }) => status).join()).toBe('completed,failed,refused,failed,refused,running');

  const totals = { edits: 1, lines_added: 1, lines_removed: 1 };
  const files = [{ path: 'db/Pool.kt', ...totals }];
  expect(await archive.sql('SELECT path FROM edits')).toEqual([{ path: 'db/Pool.kt' }]);
  expect((await archive.stats()).total).toMatchObject(totals);
  expect((await archive.report({})).editedFiles).toMatchObject(files);
  expect((await archive.list()).sessions).toMatchObject([{ files_changed: 1 }]);
  expect((await archive.blame('db')).sessions).toMatchObject([{ paths: ['db/Pool.kt'], ...totals }]);
  expect((await archive.outline('work')).prompts).toMatchObject([{ edits: 1 }]);
  expect((await archive.brief('work')).markdown).toContain('## Files changed\n\n- `db/Pool.kt` +1 -1\n\n');
  expect(await archive.outlines({})).toMatchObject([{ exchanges: [{ files: ['db/Pool.kt'] }] }]);
  expect((await archive.fix('the pool is too small')).fixes).toMatchObject([{ steps: [{ seq: 2 }] }]);
  expect(await archive.editedFiles('db', {})).toMatchObject(files);
  expect((await archive.fileChanges('db', {})).changes).toMatchObject([{ edits: [{ seq: 2 }] }]);
  const map = await archive.sessionMap('work');
  expect(map.files).toMatchObject(files);
  expect(map.places.filter(({ path }) => path !== null)).toMatchObject([{ seq: 2 }]);
});

test('a refused command is in no count of runs or failures', async () => {
  expect((await archive.stats()).total).toMatchObject({ commands: 2, failed_commands: 1, failure_rate: 0.5 });
  expect((await archive.report({})).failingCommands).toMatchObject([{ runs: 2, failures: 1 }]);
  expect((await archive.list()).sessions).toMatchObject([{ commands: 2 }]);
  expect((await archive.outline('work')).prompts).toMatchObject([{ commands: 2 }]);
  expect((await archive.how('make')).commands).toMatchObject([{ worked: 1, failed: 1 }]);
  expect(await commandRecord(history.db, 'make check', '/src/shop', parseFilter())).toMatchObject({
    runs: 2,
    failures: 1,
  });
});

test('a transcript shows a refused step as refused', async () => {
  const { entries } = await archive.show('work');
  expect(entryLabel(entries[2])).toEqual({ name: 'Edited', subject: 'db/Pool.kt', notes: ['+1 -1'] });
  expect(entryLabel(entries[4])).toEqual({ name: 'Edit', subject: 'db/Pool.kt', notes: ['refused'] });
  expect(commandEnding(entries[8])).toBe('→ refused');
});
