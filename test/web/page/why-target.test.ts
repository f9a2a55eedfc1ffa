import { expect, test } from 'vitest';
import { targetIn } from '../../../web/page/files/why-target.js';

test.each([
  [' 424aa50\n', '424aa50'],
  ['HEAD~2', 'HEAD~2'],
  ['origin/main...v1.2', 'origin/main...v1.2'],
  ['src/a b.ts:40-60', 'src/a b.ts:40-60'],
  ['424aa50 Add tests', '424aa50'],
  ['commit 424aa50f (HEAD -> main)\nAuthor: a', '424aa50f'],
  ['    at total (/src/shop/cart.js:42:7)', '/src/shop/cart.js:42:7'],
  ['https://example.com/a/b/pull/7/commits/424aa50f', '424aa50f'],
  ['https://example.com/a/b/compare/main...vat?expand=1', 'main...vat'],
  ['https://example.com/a/b/blob/main/docs/a.md?plain=1#L4-L6', 'docs/a.md#L4-L6'],
  ['pool.kt', null],
  ['../src/pool.kt', null],
  ['defaced page', null],
])('%j asks why of %j', (typed, target) => {
  expect(targetIn(typed)).toBe(target);
});
