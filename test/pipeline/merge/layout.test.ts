import { expect, test } from 'vitest';
import { layOut } from '../../../pipeline/merge/layout.js';
import type { Update } from '../../../pipeline/model.js';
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

test.each([
  [null, 'large'],
  ['Plan', 'small'],
])("with a call by %j beside a sub-agent's longer one, the session's model is %s", (first, model) => {
  const call = (ordinal: number, subagent: string | null, model: string, inputTokens: number): Update => {
    const usage = { model, inputTokens, outputTokens: 1, cacheReadTokens: 0, cacheWriteTokens: 0, costUsd: null };
    return { step: `${ordinal}`, ordinal, subagent, items: [{ kind: 'usage', usage }] };
  };
  const fold = new SessionFold('claude:one');
  fold.add({
    sessionId: 'claude:one',
    facts: {},
    updates: [call(0, first, 'large', 10), call(1, 'Explore', 'small', 900)],
  });
  expect(layOut(fold.finish({ id: 'unit', readerVersion: 1 })).model).toBe(model);
});
