import { appendFileSync, readFileSync, truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as s from '../../fixtures/stores.js';
import { MAX_DEPTH, MAX_LINE_BYTES, MAX_XML_BYTES } from '../../sources/io/limits.js';
import { junie } from '../../sources/junie/source.js';
import { ADVICE } from '../../sources/problem-advice.js';
import { jetbrains } from '../../sources/registry.js';
import { loadStates, ScratchStore } from '../support/scratch-store.js';

const LOGS = [
  {
    source: junie,
    file: 'one/events.jsonl',
    line: (fields: s.Fields) => s.jsonl([{ ...s.prompt(undefined, ''), ...fields }]),
  },
  {
    source: jetbrains,
    file: 'Ide/aia-task-history/c.events',
    line: (fields: s.Fields) => s.taskLog([{ ...s.taskPrompt(1, ''), ...fields }]).replace(/.*\n/, ''),
  },
];
const nested = (levels: number): unknown => JSON.parse('['.repeat(levels) + ']'.repeat(levels));

test.each(LOGS)('a line past the limit costs only itself in $file', async ({ source, file, line }) => {
  const store = new ScratchStore(source);
  const first = line({ prompt: 'before' });
  store.write({ [file]: first });
  truncateSync(store.path(file), first.length + MAX_LINE_BYTES + 1);
  appendFileSync(store.path(file), `\n${line({ prompt: 'after' })}`);
  const archive = await store.load({});
  expect(archive.texts).toEqual(['before', 'after']);
  expect(archive.problems).toMatchObject([
    { line: 2, code: 'line-too-long', detail: expect.stringContaining('64 MiB') },
  ]);
});

test.each(LOGS)('a record past the depth limit costs only itself in $file', async ({ source, file, line }) => {
  const lines = [
    line({ prompt: 'at the limit', more: nested(MAX_DEPTH - 1) }),
    line({ prompt: 'past it', more: nested(MAX_DEPTH) }),
    line({ prompt: `"${'['.repeat(1000)}` }),
  ];
  const archive = await loadStates(source, { [file]: lines.join('') });
  expect(archive.texts).toEqual(['at the limit', `"${'['.repeat(1000)}`]);
  expect(archive.problems).toMatchObject([{ line: 2, code: 'too-deep' }]);
});

test('an environment dump past the line limit is no loss, so no problem', async () => {
  const store = new ScratchStore(junie);
  store.write({ 'one/events.jsonl': s.jsonl([s.live({ kind: 'AgentStateUpdatedEvent', blob: '' })]).trim() });
  truncateSync(store.path('one/events.jsonl'), MAX_LINE_BYTES + 1);
  appendFileSync(store.path('one/events.jsonl'), `\n${s.jsonl([s.prompt('p', 'after')])}`);
  const archive = await store.load({});
  expect([archive.texts, archive.damage]).toEqual([['after'], []]);
});

test('a line that spans several reads arrives whole', async () => {
  const output = `start${'ü'.repeat(2 ** 22)}end`;
  const archive = await loadStates(junie, {
    'one/events.jsonl': s.junieLog([s.live(s.terminal('a', 'cat', { output }))]),
  });
  expect(archive.rows).toMatchObject([{ truncated: true, output: expect.stringMatching(/^startü[^\ufffd]*üend$/) }]);
});

test('an XML file that is too large, or a chat that is too deep, costs only itself', async () => {
  const store = new ScratchStore(jetbrains);
  const chat = (uid: string, more = ''): string => s.chat(uid, [s.asked('m', uid), more]);
  store.write({ 'Ide/workspace/large.xml': s.workspace([chat('large')]) });
  truncateSync(store.path('Ide/workspace/large.xml'), MAX_XML_BYTES + 1);
  const archive = await store.load({
    'Ide/workspace/w.xml': s.workspace([chat('deep', '<a>'.repeat(100_000)), chat('fine')]),
  });
  expect(archive.texts).toEqual(['fine']);
  expect(archive.problems.map(({ code }) => code)).toEqual(expect.arrayContaining(['file-too-large', 'too-deep']));
});

test('many damaged lines are one problem with a count', async () => {
  const archive = await loadStates(junie, {
    'one/events.jsonl': `${'[]\n'.repeat(25_000)}${s.jsonl([s.prompt('p', 'hi')])}`,
  });
  expect([archive.texts, archive.problems]).toMatchObject([['hi'], [{ line: 1, occurrences: 25_000 }]]);
});

test('the manual lists every problem code', () => {
  const manual = readFileSync(new URL('../../docs/sources.md', import.meta.url), 'utf8');
  expect(Object.keys(ADVICE).filter((code) => !manual.includes(`\`${code}\``))).toEqual([]);
});
