import { expect, test } from 'vitest';
import { failedTestIn, isInCode } from '../../../query/commands/code-findings.js';

test.each([
  ['cart.go:12:3: undefined: total', true],
  ['AssertionError: expected 1 to be 2', true],
  ['connect ECONNREFUSED 127.0.0.1:5432', false],
  // A command, such as `git checkout --theirs`, may be its cure.
  ['CONFLICT (content): Merge conflict in cart.go', false],
])('%s is in the code: %s', (error, expected) => {
  expect(isInCode(error)).toBe(expected);
});

test.each([
  ['--- FAIL: TestTotal', { name: 'TestTotal', form: 'once' }],
  [' FAIL  cart.test.ts > rounds', { name: 'cart.test.ts > rounds', form: 'file' }],
  ['  ● total › rounds', { name: 'total › rounds', form: 'bullet' }],
  ['FAIL shop/cart 0.2s', undefined],
])('the failed test in %s', (line, expected) => {
  expect(failedTestIn(line)).toEqual(expected);
});
