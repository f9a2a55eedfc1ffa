import { afterAll, expect, test } from 'vitest';
import { amongSessions } from '../../../sinks/duckdb/among-sessions.js';
import { Database } from '../../../sinks/duckdb/engine.js';

const db = await Database.open(':memory:');
await db.script('CREATE TABLE steps AS SELECT (range % 1000)::INTEGER AS session_no FROM range(3000)');
afterAll(() => db.close());

test.each([0, 1, 7, 50, 51, 300])(
  'picks the rows of %i sessions that are named twice, or all others',
  async (count) => {
    const numbers = Array.from({ length: count }, (_, n) => 95 + 3 * n);
    const among = amongSessions([...numbers, ...numbers]);
    const picked = await db.rows(`SELECT session_no FROM steps WHERE ${among} ORDER BY 1`);
    expect(picked).toEqual(numbers.flatMap((session_no) => Array(3).fill({ session_no })));
    expect(await db.row(`SELECT count(*) AS rest FROM steps WHERE NOT ${among}`)).toEqual({ rest: 3000 - 3 * count });
  },
);

test('the scan itself picks the rows of a few sessions, before it unpacks their text', async () => {
  const among = amongSessions(Array.from({ length: 7 }, (_, n) => 5 + 9 * n));
  const plan = await db.row<{ explain_value: string }>(`EXPLAIN (ANALYZE, FORMAT json) FROM steps WHERE ${among}`);
  const scanOf = (node) => (node.operator_type === 'TABLE_SCAN' ? node : scanOf(node.children[0]));
  expect(scanOf(JSON.parse(plan.explain_value)).operator_cardinality).toBe(21);
});
