import { expect, test } from 'vitest';
import { ran, useHistory } from '../../support/history.js';
import { COMMIT_CASES } from './commit-cases.js';

const history = useHistory({ work: ['commit', ...COMMIT_CASES.map(([command, output]) => ran(command, 0, output))] });

test.each(COMMIT_CASES)('the commits of %s', async (command, _, expected) => {
  const rows = await history.db.rows<object>(
    `SELECT commit, git_branch, subject FROM commits SEMI JOIN (FROM commands WHERE command = $command) USING (entry_id)
     ORDER BY commit`,
    { command },
  );
  expect(rows.map(Object.values)).toEqual(expected);
});
