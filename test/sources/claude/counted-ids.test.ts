import { expect, test } from 'vitest';
import * as c from '../../../fixtures/claude-log.js';
import { hashOf } from '../../../pipeline/hash.js';
import { claude } from '../../../sources/claude/source.js';
import { isUnique } from '../../../sources/decoders/steps.js';
import { loadStates, ScratchStore } from '../../support/scratch-store.js';

const COUNTED = 'functions.WebSearch:0';
const search = (query: string, id = COUNTED): c.Line[] => [
  c.user(`ask-${query}`, `find ${query}`),
  c.assistant(query, { type: 'tool_use', id, name: 'WebSearch', input: { query } }, { id: 'msg_0' }),
  c.user(`got-${query}`, [{ type: 'tool_result', tool_use_id: id, content: `found ${query}` }]),
];
const log = (id: string, ...lines: c.Line[][]) => ({ [`${c.PROJECT}/${id}.jsonl`]: c.log(id, lines.flat()) });

test.each([
  [COUNTED, false],
  ['functions_mcp__s3__get_12', false],
  ['functionsAskUserQuestion3', false],
  ['call_00000000000000000001', false],
  ['toolu_01Hq7Lm2Xc9Vb4Nt6Kp1Rw83', true],
  ['call_aBcDeFgHiJkLmNoPqRsTuVw7', true],
  ['5f0e1c2a-7b3d-4c8e-9a1f-000000000001', true],
])('%s is unique: %s', (id, expected) => expect(isUnique(id)).toBe(expected));

test('calls that share a counted id are all kept, and none is the copy of another', async () => {
  const { rows } = await loadStates(claude, { ...log('a', search('ant'), search('bee')), ...log('b', search('cat')) });
  expect(rows.flatMap(({ output }) => output ?? [])).toEqual(['found ant', 'found bee', 'found cat']);
  expect(rows.filter(({ kind }) => kind === 'usage')).toHaveLength(3);
  expect(new Set(rows.map(({ origin }) => origin)).size).toBe(rows.length);
});

test('a call that is archived under its counted id keeps that key', async () => {
  const store = new ScratchStore(claude);
  const archive = await store.load(log('a', search('ant')));
  const key = hashOf('claude:a', COUNTED, 0);
  for (const [id, session] of archive.sessions) {
    const entries = session.entries.map((entry) => (entry.kind === 'tool' ? { ...entry, key, alias: null } : entry));
    archive.sessions.set(id, { ...session, entries });
  }
  for (const _ of [1, 2]) await store.load(log('a', search('ant'), search('bee')), archive);
  const calls = archive.rows.filter(({ kind }) => kind === 'tool');
  expect(calls.map((call) => [call.key === key, call.output, call.removed])).toEqual([
    [true, 'found ant', false],
    [false, 'found bee', false],
  ]);
});
