import { expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { createRedactor } from '../../../pipeline/secrets/redactor.js';
import { redactSession } from '../../../pipeline/stages/redact.js';
import { junie } from '../../../sources/junie/source.js';
import { loadStates } from '../../support/scratch-store.js';
import { pem } from '../secrets/made-up.js';

const edit = (before: string, after: string) =>
  loadStates(junie, { 'one/events.jsonl': s.junieLog([s.live(s.changed('a', s.change('f', before, after)))]) });
const file = (top: string, bottom: string) => `${top}\n${'filler\n'.repeat(9)}${bottom}\n`;

test.each([
  ['exact', 'a secret is far from the edit', 'DB_PASSWORD=hunter', 'DB_PASSWORD=hunter'],
  ['loose', 'one secret replaces another', 'DB_PASSWORD=hunter', 'DB_PASSWORD=marlin'],
  ['loose', 'a key above the edit shrinks to one line', pem().join('\n'), pem().join('\n')],
])('a diff is %s when %s', async (fit, _, oldTop, newTop) => {
  const [row] = (await edit(file(oldTop, 'old'), file(newTop, 'new'))).rows;
  expect(row?.diff).not.toContain('[redacted:');
  expect(row?.diffFit).toBe(fit);
});

test('a new pattern reaches several lines of a stored diff, which then no longer fits', async () => {
  const [session] = (await edit('owner\n', 'owner\nSEAT\nmarzipan\nend\n')).sessions.values();
  const under = (pattern: string) => session && redactSession(session, createRedactor([pattern])).entries[0];
  expect(under('SEAT\\n\\w+')).toMatchObject({
    diff: '@@ -1,1 +1,4 @@\n owner\n+[redacted:custom]\n+[redacted:custom]\n+end\n',
    diffFit: 'loose',
  });
  expect(under('absent')?.diffFit).toBe('exact');
});
