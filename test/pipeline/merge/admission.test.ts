import { expect, test } from 'vitest';
import { admissionOf } from '../../../pipeline/merge/admission.js';
import { Exclusions } from '../../../pipeline/merge/exclusions.js';
import { claims } from '../../../sources/decoders/claim.js';
import { plainProjects } from '../../support/memory-archive.js';

const DIARY = { projectDir: '/src/diary' };
const SHOP = { projectDir: '/src/shop' };
const ADMIT = { verdict: 'admit' };
const refused = (reason, ids, entries = []) => ({ verdict: 'refuse', reason, ids, entries });

test.each([
  ['of another project', { facts: SHOP }, ADMIT],
  ['without a project', {}, ADMIT],
  ['of an excluded project', { facts: DIARY }, refused('excluded', ['a'], ['diary'])],
  ['that was forgotten', { facts: DIARY, keptOut: { a: 'forgotten' } }, refused('forgotten', ['a'], ['diary'])],
  ['whose other half is out', { facts: { twin: 'b' }, keptOut: { b: 'excluded' } }, refused('excluded', ['a', 'b'])],
  ['whose project may yet be read', { projectUnread: true }, { verdict: 'hold', waits: true }],
  ['likewise, with nothing excluded', { projectUnread: true, exclude: [] }, ADMIT],
  ['likewise, that is archived', { projectUnread: true, isArchived: true }, ADMIT],
  ['known only from a prompt history', { entries: [{ standIn: true }] }, { verdict: 'hold', waits: false }],
  ['likewise, with nothing excluded', { entries: [{ standIn: true }], exclude: [] }, ADMIT],
  ['likewise, of another project', { entries: [{ standIn: true }], facts: SHOP }, ADMIT],
  ['that another list excluded', { keptOut: { a: 'unsure' } }, { verdict: 'hold', waits: false }],
  ['likewise, with a project that is not on this one', { facts: SHOP, keptOut: { a: 'unsure' } }, ADMIT],
])('a session %s', (_, { facts = {}, entries = [], keptOut = {}, exclude = ['diary'], ...state }, expected) => {
  const candidate = {
    session: { id: 'a', facts: claims([0], facts), entries },
    isArchived: false,
    projectUnread: false,
    ...state,
  };
  expect(admissionOf(candidate, { exclude, projects: plainProjects }, new Map(Object.entries(keptOut)))).toEqual(
    expected,
  );
});

test('a tombstone reaches every chat of one session, and is never lowered to an exclusion', () => {
  const exclusions = new Exclusions();
  exclusions.add('first', 'excluded');
  exclusions.add('second', 'forgotten');
  exclusions.spreadOver([
    ['first', 'agent'],
    ['second', 'agent'],
    ['third', 'other'],
  ]);
  expect(Object.fromEntries(exclusions.reasons)).toEqual({
    first: 'forgotten',
    second: 'forgotten',
    agent: 'forgotten',
  });
});
