import { expect, test } from 'vitest';
import { layOut } from '../../../pipeline/merge/layout.js';
import { SessionFold } from '../../../pipeline/stages/fold.js';

test.each([
  [[null, 900], 100, [100, 900]],
  [[500, 900], 100, [500, 900]],
  [[null, 900], 950, [900, 900]],
])('entries at %j of a session said to start at %i are dated %j', (times, stated, dated) => {
  const fold = new SessionFold('junie:one');
  fold.add({
    sessionId: 'junie:one',
    facts: { startedAt: { value: stated, rank: [1] } },
    updates: times.map((time, ordinal) => ({ step: `${ordinal}`, ordinal, time, items: [{ kind: 'prompt' }] })),
  });
  const { rows, startedAt } = layOut(fold.finish({ id: 'unit', readerVersion: 1 }));
  expect(rows.map(({ occurredAt }) => occurredAt)).toEqual(dated);
  expect(startedAt).toBe(dated[0]);
});
