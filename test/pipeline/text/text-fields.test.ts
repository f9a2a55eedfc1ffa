import { expect, test } from 'vitest';
import { mapText } from '../../../pipeline/text/text-fields.js';

const shout = (text: string) => text.toUpperCase();

test('reaches text at any depth, in fields that it has never heard of', () => {
  const entry = { text: 'a', exitCode: 1, output: null, usage: { model: 'b' }, added: { notes: ['c', 'd'] } };
  const before = structuredClone(entry);
  expect(mapText(entry, shout)).toEqual({ ...entry, text: 'A', usage: { model: 'B' }, added: { notes: ['C', 'D'] } });
  expect(entry).toEqual(before);
  expect(mapText({ gitBranch: { value: 'main', rank: [1] } }, shout).gitBranch).toEqual({ value: 'MAIN', rank: [1] });
});

test('leaves ids and fixed words alone, and copies nothing then', () => {
  const entry = { key: 'a', alias: 'b', suppliers: ['c'], origin: 'd', copyOf: 'e', kind: 'edit', diffFit: 'exact' };
  const facts = { twin: { value: 'f', rank: [1] }, forkedFrom: { value: 'g', rank: [1] } };
  expect(mapText(entry, shout)).toBe(entry);
  expect(mapText(facts, shout)).toBe(facts);
});
