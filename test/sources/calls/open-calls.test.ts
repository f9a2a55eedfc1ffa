import { expect, test } from 'vitest';
import { OpenCalls } from '../../../sources/calls/open-calls.js';

const openCalls = () => new OpenCalls<string, string>((text, output) => [{ kind: 'tool', text, output }]);
const content = (step: string, text: string, output: string | null) => ({
  step,
  items: [{ kind: 'tool', text, output }],
});
const longId = (n: number): string => `toolu_01Vq7rT2mZx9Lp4Kd${n}Wb`;

test('results find their calls in any order, and only the first counts', () => {
  const calls = openCalls();
  expect(calls.start('a', 'one', 'ls')).toEqual(content('one', 'ls', null));
  calls.start('b', 'two', 'pwd');
  expect(calls.finish('b', '/src')).toEqual([content('two', 'pwd', '/src')]);
  expect([calls.awaited('a'), calls.awaited('b')]).toEqual(['ls', undefined]);
  expect(calls.finish('a', 'x')).toEqual([content('one', 'ls', 'x')]);
  expect(calls.finish('a', 'again')).toEqual([]);
});

test('a call stays open for as long as it only advances', () => {
  const calls = openCalls();
  calls.start('a', 'one', 'make');
  expect(calls.advance('a', 'half')).toEqual([content('one', 'make', 'half')]);
  expect(calls.finish('a', 'all')).toEqual([content('one', 'make', 'all')]);
});

test('an id that is used again names the latest call, and a stray result is not kept for it', () => {
  const calls = openCalls();
  calls.finish('call_0', 'stray');
  expect(calls.start('call_0', 'one', 'ls')).toEqual(content('one', 'ls', null));
  calls.start('call_0', 'two', 'pwd');
  expect(calls.finish('call_0', '/src')).toEqual([content('two', 'pwd', '/src')]);
});

test('a result that is logged before its call waits for it, unless many others have come since', () => {
  const calls = openCalls();
  for (let n = 0; n < 100; n++) expect(calls.finish(longId(n), `result ${n}`)).toEqual([]);
  expect(calls.start(longId(99), 'last', 'ls')).toEqual(content('last', 'ls', 'result 99'));
  expect(calls.awaited(longId(99))).toBeUndefined();
  expect(calls.start(longId(0), 'first', 'ls')).toEqual(content('first', 'ls', null));
});
