import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { WIRED_AGENTS } from '../../sources/registry.js';

const NAMES = WIRED_AGENTS.flatMap(({ name, label }) => [name, label]);
/** As a word, or as a part of an identifier. */
const NAMED = new RegExp(`(?<![a-z])(?:${NAMES.join('|')})(?![a-z])`, 'i');
const namesAgent = (line: string): boolean => NAMED.test(line.replace(/([a-z])([A-Z])/g, '$1 $2'));

test('a name is seen in prose, a path and an identifier, but not inside a word', () => {
  const lines = ['// AI Assistant', "from '../codex/x.js'", 'junieRoots', 'isClaudeLog', 'repair declined'];
  expect(lines.map(namesAgent)).toEqual([true, true, true, true, false]);
});

test('recall/ names no agent', () => {
  const paths = readdirSync('recall', { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.ts'));
  expect(paths.length).toBeGreaterThan(20);
  const lines = paths.flatMap((path) =>
    readFileSync(`recall/${path}`, 'utf8')
      .split('\n')
      .map((line) => `${path}: ${line}`),
  );
  expect(lines.filter(namesAgent)).toEqual([]);
});
