import { expect, test } from 'vitest';
import { layOut } from '../../../pipeline/merge/layout.js';
import type { Item } from '../../../pipeline/model.js';
import { SessionFold } from '../../../pipeline/stages/fold.js';
import { strip } from '../../../pipeline/stages/strip.js';
import { titleBeside } from '../../../pipeline/text/opening.js';

type Step = string | (Item & { subagent?: string });
const answer = (text: string): Step => ({ kind: 'answer', text });
const host = (text: string): string => `<system_instruction>\n${text}\n</system_instruction>\n\n`;
const attached = host('The user has attached these files.\n- /src/notes/outage.txt');

test.each<[string | null, ...Step[]]>([
  ['why is the cart slow', `${host('Work in /src.')}why is\nthe cart slow`],
  ['why is the cart slow', 'hi', answer('Hello.'), 'yes please', 'Tool loaded.', 'Hey, why is the cart slow'],
  ['why is the cart slow', '/review', '[Image #1]', 'https://example.com/1', 'src/cart.ts', 'why is the cart slow'],
  ['why is the cart slow', 'commit and push', '[Image #1] why is the cart slow'],
  ['why is the cart slow', host('Work in /src.'), 'why is the cart slow'],
  ['/review 12', '/review 12', 'fix the second'],
  ['修复购物车', '你好', '修复购物车'],
  ['<div> is not closed', '<div> is not closed'],
  ['Round up', 'Implement the following plan:\n\n# Plan: Round up\n\n## Context\nOff by one.'],
  ['Totals are off.', 'PLEASE IMPLEMENT THIS PLAN:\n# Plan\n## Summary\nTotals are off.'],
  ['lint failed on main', '<ci-monitor-event>lint failed on main</ci-monitor-event>', answer('Fixed it.')],
  ['commit this', 'commit this', answer('Made one commit of two files.')],
  ['The pool ran dry.', attached, answer('Got it. Let me first read the file.'), answer('The **pool** ran dry.')],
  ['outage.txt', attached, answer('Done.')],
  ['The lock is never released', answer('{"findings":[{"id":"a","title":"The lock is never released"}]}')],
  ['find the slow query', '/audit', { kind: 'prompt', text: 'find the slow query', generated: true, subagent: 'a' }],
  ['List stale branches', '/tidy', { kind: 'command', text: 'git branch', summary: 'List stale branches' }],
  ['Edits to cart.ts', 'go', { kind: 'edit', path: '/src/cart.ts' }],
  ['hi', 'hi', answer('Hello! How can I help you today?')],
  [null, { kind: 'compaction' }],
])('the opening is %j (%#), whether or not the prompts were stored with their wrappers', (opening, ...steps) => {
  const fold = new SessionFold('claude:one');
  const updates = steps.map((step, ordinal) => {
    const { subagent = null, ...item } = typeof step === 'string' ? { kind: 'prompt' as const, text: step } : step;
    return { step: `${ordinal}`, ordinal, subagent, items: [item] };
  });
  fold.add({ sessionId: 'claude:one', updates });
  const session = fold.finish({ id: 'unit', readerVersion: 1 });
  expect([layOut(session).opening, layOut(strip(session)).opening]).toEqual([opening, opening]);
});

test.each([
  '<system_instruction> You are wor…',
  'New session - 2026-03-01T10:00:00.000Z',
  'New Chat',
  'Hello!',
  '/review',
  'Implement the following plan: # Pl…',
])('the title %j gives way to an opening that names a subject, and to no other', (title) => {
  expect(titleBeside(title, 'why is the cart slow')).toBeNull();
  expect(titleBeside(title, 'hi')).toBe(title);
  expect(titleBeside(title, null)).toBe(title);
});

test.each(['wip', 'test', '1234', 'New session timeout', '<my-cart> is blank'])('the title %j stays', (title) =>
  expect(titleBeside(title, 'why is the cart slow')).toBe(title),
);
