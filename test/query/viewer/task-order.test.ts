import { expect, test } from 'vitest';
import { inTaskOrder } from '../../../query/viewer/task-order.js';

/** `calls` has the text of each task by its id. An entry is `id`, `id@sub-agent`, or `|` for a new turn. */
function ordered(log: readonly string[], calls: Record<string, string> = {}): string {
  let turn = 0;
  const entries = log.flatMap((item) => {
    if (item === '|') turn++;
    const [entry_id = '', subagent = null] = item.split('@');
    return item === '|' ? [] : { entry_id, turn, subagent, kind: entry_id === 'reply' ? 'reply' : 'tool' };
  });
  const texts = Object.entries(calls).map(([entry_id, text]) => ({ entry_id, text }));
  return inTaskOrder(entries, texts)
    .map(({ entry_id }) => entry_id)
    .join(' ');
}

const TESTS = 'Explore agent-a1: Find the tests';
const DOCS = 'Explore agent-b2: Find the docs';
const CALLS = { T: 'description: Find the tests', D: 'prompt: Go\ndescription: Find  the docs' };

test('work follows the task that names its job, also from a later turn', () => {
  expect(ordered(['T', 'D', `d1@${DOCS}`, `t1@${TESTS}`, 'own', '|', 'next', `d2@${DOCS}`], CALLS)).toBe(
    'T t1 D d1 d2 own next',
  );
});

test('a resumed sub-agent goes on under the call that resumed it', () => {
  const calls = { ...CALLS, R: 'description: Go on\nresume: a1' };
  expect(ordered(['T', `t1@${TESTS}`, 'own', 'R', `t2@${TESTS}`], calls)).toBe('T t1 own R t2');
});

test('sub-agents that are named by their type take its tasks in order, and may have their own', () => {
  const calls = { A: 'agent_type: explore', B: 'agent_type: explore', C: 'agent_type: review' };
  const log = ['A', 'B', 'a1@explore', 'b1@explore 2', 'C@explore', 'b2@explore 2', 'c1@review', 'a2@explore'];
  expect(ordered(log, calls)).toBe('A a1 C c1 a2 B b1 b2');
});

test('without a task of its own, the work of a turn stays together where it began', () => {
  expect(ordered(['T', 'own', `d1@${DOCS}`, 'x1@x: y', `d2@${DOCS}`, '|', 'next', `d3@${DOCS}`], CALLS)).toBe(
    'T own d1 d2 x1 next d3',
  );
});

test("the person's reply stays beside the step that it answers", () => {
  expect(ordered(['T', `t1@${TESTS}`, 'reply', 'own', `t2@${TESTS}`], CALLS)).toBe('T t1 reply t2 own');
});
