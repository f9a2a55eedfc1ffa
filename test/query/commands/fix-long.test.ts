import { expect, test } from 'vitest';
import { T0 } from '../../../fixtures/stores.js';
import { findFixes } from '../../../query/commands/fix.js';
import { parseFilter } from '../../../query/filter.js';
import { edited, ran, useHistory } from '../../support/history.js';

const LEDGER = 'error: the ledger is out of balance';
const LOCK = 'error: could not acquire the schema lock';

// Both sessions show their error more often than the first round reads.
const history = useHistory({
  often: Array.from({ length: 300 }, (_, n) => [
    `try ${n}`,
    ran('make', 1, LEDGER),
    edited(`${n}.c`),
    ran('make'),
  ]).flat(),
  stuck: [
    'migrate',
    ran('make db', 1, LOCK),
    edited('lock.sql'),
    ...Array.from({ length: 300 }, () => ran('make db', 1, LOCK)),
    ran('make db'),
  ],
});

const changed = async (error: string, limit: number, filter = parseFilter()) =>
  (await findFixes(history.db, error, filter, limit)).map(({ steps }) => steps.map(({ path }) => path).join());

test('of many fixes in one session, the latest come first, and the earliest is still within reach', async () => {
  expect(await changed(LEDGER, 2)).toEqual(['299.c', '298.c']);
  const early = { ...parseFilter(), to: T0 + 5000 };
  expect(await changed(LEDGER, 2, early)).toEqual(['0.c']);
});

test('an attempt is told from its first failure, however long it went on', async () => {
  expect(await findFixes(history.db, LOCK, parseFilter(), 1)).toMatchObject([
    { seq: 1, steps: [{ path: 'lock.sql' }] },
  ]);
});
