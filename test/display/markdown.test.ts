import { expect, test } from 'vitest';
import { quoted } from '../../display/markdown.js';

test.each([
  ['indented', 'Run:\n\n    a < b\n\n<end>'],
  ['fenced in a quote', 'Run:\n\n> ~~~\n> a < b\n> ~~~\n\n<end>'],
  ['left open in a list', 'Run:\n\n- ```\n  a < b\n<end>'],
])('code that is %s is quoted as code, and the prose around it is escaped', (_, text) => {
  expect(quoted(text).filter((line) => line !== '>')).toEqual(['> Run:', '> ```', '> a < b', '> ```', '> \\<end>']);
});
