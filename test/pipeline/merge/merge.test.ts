import { expect, test } from 'vitest';
import { mergeFacts, mergeSession, withLogsInOrder } from '../../../pipeline/merge/merge.js';
import type { Item, Session, Update } from '../../../pipeline/model.js';
import { SessionFold } from '../../../pipeline/stages/fold.js';

function session(updates: readonly Update[], unit = 'unit', readerVersion = 1): Session {
  const fold = new SessionFold('junie:one');
  fold.add({ sessionId: 'junie:one', updates });
  return fold.finish({ id: unit, readerVersion });
}
/** An entry for each letter. */
const spelt = (letters: string, unit?: string): Session =>
  session(
    [...letters].map((step) => ({ step, ordinal: 1, items: [{ kind: 'answer', text: step }] })),
    unit,
  );
/** Entries that were removed at the source are in upper case. */
const spelling = ({ entries }: Session): string =>
  entries.map(({ text, suppliers }) => (suppliers.length > 0 ? text : text?.toUpperCase())).join('');

test.each([
  ['ac', 'abc', 'abc'],
  ['abc', 'xc', 'ABxc'],
  ['abc', 'adef', 'aBCdef'],
  ['abc', 'xyz', 'ABCxyz'],
  ['abc', '', 'ABC'],
])('%s and then %s give %s', (archived, incoming, merged) => {
  expect(spelling(mergeSession(spelt(archived), spelt(incoming), 'unit'))).toBe(merged);
});

test("a sub-agent's own unit is placed by time, in whichever order the logs are read and grow", () => {
  const log = (times: string, subagent: string | null): Session =>
    session(
      [...times].map((step) => ({ step, time: +step, subagent, ordinal: 1, items: [{ kind: 'answer', text: step }] })),
      subagent ?? 'main',
    );
  const merged = (first: Session, ...rest: Session[]): string =>
    spelling(rest.reduce((known, next) => mergeSession(known, next, null), first));
  expect(merged(log('1358', null), log('247', 'a'), log('69', 'b'))).toBe('123456789');
  expect(merged(log('69', 'b'), log('247', 'a'), log('1358', null))).toBe('123456789');
  expect(merged(log('13', null), log('2', 'a'), log('1358', null), log('247', 'a'))).toBe('1234578');
  expect(merged(log('34', null), log('12', null))).toBe('3412');
});

test("one agent's logs are placed by time, also those that were archived in the order of reading", () => {
  const log = (times: string): Session =>
    session(
      [...times].map((step) => ({ step, time: +step, ordinal: 1, items: [{ kind: 'prompt', text: step }] })),
      times,
    );
  const logs = [log('56'), log('12'), log('34')];
  expect(spelling(logs.reduce((known, next) => mergeSession(known, next, null)))).toBe('123456');
  expect(spelling(withLogsInOrder({ ...log(''), entries: logs.flatMap(({ entries }) => entries) }))).toBe('123456');
  expect(spelling(withLogsInOrder(log('312')))).toBe('312');
});

test('an entry is marked only when every supplier was read clean without it', () => {
  const both = mergeSession(spelt('ab', 'one'), spelt('ab', 'two'), 'two');
  const one = mergeSession(both, spelt('a', 'two'), 'two');
  expect(spelling(one)).toBe('ab');
  expect(spelling(mergeSession(one, spelt('a', 'one'), null))).toBe('ab');
  expect(spelling(mergeSession(one, spelt('a', 'one'), 'one'))).toBe('aB');
});

const version = (item: Partial<Item>, { time = 1, ordinal = 1, reader = 1 } = {}): Session =>
  session([{ step: 'a', time, ordinal, items: [{ kind: 'command', text: 'newer', ...item }] }], 'unit', reader);

test.each([
  ['finished over running', version({}), version({ text: 'older one', status: 'running' }, { time: 2 })],
  ['the later update', version({}, { time: 2 }), version({ text: 'older one' }, { ordinal: 2, reader: 2 })],
  ['the later line', version({}, { ordinal: 2 }), version({ text: 'older one' }, { reader: 2 })],
  ['the later reader', version({}, { reader: 2 }), version({ text: 'older one' })],
  ['the longer content', version({}), version({ text: 'old' })],
])('%s wins in either order, with the first time', (_, newer, older) => {
  expect(mergeSession(older, newer, 'unit').entries).toMatchObject([{ text: 'newer', time: 1 }]);
  expect(mergeSession(newer, older, 'unit').entries).toMatchObject([{ text: 'newer', time: 1 }]);
});

test('an equal revision replaces the archived one only if it was read clean', () => {
  const [archived, again] = [version({}), version({ text: 'other' })];
  expect(['unit', null].map((clean) => spelling(mergeSession(archived, again, clean)))).toEqual(['other', 'newer']);
});

test('a missing or weaker fact leaves the known one', () => {
  const known = {
    title: { value: 'Known', rank: [2] },
    model: { value: 'old', rank: [2] },
    ide: { value: 'I', rank: [] },
  };
  const model = { value: 'new', rank: [2, 1] };
  expect(mergeFacts(known, { title: { value: 'Guess', rank: [1, 9] }, model })).toEqual({ ...known, model });
});

test('only a later reader that has read as far can say that a finished step still runs', () => {
  const reading = (status: string, ordinal: number, reader: number): Session =>
    session([{ step: 'a', ordinal, items: [{ kind: 'command', text: 'make', status }] }], 'unit', reader);
  const after = (ordinal: number, reader: number) =>
    mergeSession(reading('failed', 5, 1), reading('running', ordinal, reader), 'unit').entries[0]?.status;
  expect([after(5, 2), after(4, 2), after(5, 1)]).toEqual(['running', 'failed', 'failed']);
});

test('a step stays the work of another session when the store forgets that', () => {
  const reading = (doneBy?: string): Session =>
    session([{ step: 'a', ordinal: 1, doneBy, items: [{ kind: 'answer', text: 'a' }] }]);
  expect(mergeSession(reading('claude:one'), reading(), 'unit').entries[0]?.doneBy).toBe('claude:one');
});

test('a step keeps its earliest time, unless a later reader gives another', () => {
  const reading = (time: number, reader: number): Session =>
    session([{ step: 'a', ordinal: 1, time, items: [{ kind: 'answer', text: 'a' }] }], 'unit', reader);
  const after = (reader: number) => mergeSession(reading(5, 1), reading(5000, reader), 'unit').entries[0]?.time;
  expect([after(1), after(2)]).toEqual([5, 5000]);
});
