import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as c from '../../../fixtures/claude-log.js';
import { jsonl } from '../../../fixtures/stores.js';
import { claude } from '../../../sources/claude/source.js';
import { MemoryArchive } from '../../support/memory-archive.js';
import { loadStates, ScratchStore } from '../../support/scratch-store.js';

const MAIN = `${c.PROJECT}/one.jsonl`;
const DAY = 86_400;
const typed = (sessionId: string | undefined, second: number, display: string, rest: c.Line = {}): c.Line => ({
  display,
  pastedContents: {},
  timestamp: Date.parse(c.at(second)) + 10,
  project: '/src/shop',
  sessionId,
  ...rest,
});
const history = (...lines: c.Line[]) => ({ 'history.jsonl': jsonl(lines) });

test('a session without a log has what was typed in it, each line once', async () => {
  const lines = [
    'fix the cart',
    '!git status',
    '/clear',
    '/model big',
    '/ship',
    '/compact keep it',
    '/etc/hosts is odd',
  ];
  const archive = await loadStates(
    claude,
    history(
      ...lines.map((text, n) => typed('one', n, text)),
      typed('one', 0, 'fix the cart'),
      typed('two', 9, '/ship'),
      typed('two', 10, '/exit'),
    ),
  );
  expect(archive.select('kind', 'text', 'byPerson', 'status')).toEqual([
    ['prompt', 'fix the cart', false, null],
    ['command', 'git status', true, null],
    ['prompt', '/ship', false, null],
    ['prompt', '/compact keep it', false, null],
    ['prompt', '/etc/hosts is odd', false, null],
  ]);
  expect(archive.rows.every(({ standIn }) => standIn)).toBe(true);
  expect([[...archive.sessions.keys()], archive.about('claude:one').projectDir]).toEqual([['claude:one'], '/src/shop']);
});

test('pastes are put in, and stay when the cache is cleaned', async () => {
  const pastedContents = {
    1: { content: '!$&' },
    2: { contentHash: 'ab12' },
    3: { contentHash: '../secret' },
    5: { content: 'deleted again' },
  };
  const display = '[Pasted text #1] [...Truncated text #2 +9 lines...] [Pasted text #3 +2 lines] [Pasted text #4]';
  const store = new ScratchStore(claude);
  const files = { 'paste-cache/ab12.txt': 'trace', 'secret.txt': 'no' };
  const archive = await store.load({ ...history(typed('one', 0, display, { pastedContents })), ...files });
  rmSync(store.path('paste-cache'), { recursive: true });
  await archive.run({ ...claude, readerVersion: claude.readerVersion + 1 }, [store.root]);
  expect(archive.select('kind', 'text')).toEqual([['prompt', '!$& trace [Pasted text #3 +2 lines] [Pasted text #4]']]);
});

test('a log takes the place of the history in either order, and keeps it once it is deleted', async () => {
  const log = { [MAIN]: c.log('one', [c.user('ask', 'as sent'), c.answer('said', 'yes')]) };
  const drafts = history(typed('one', 0, 'a draft', { project: '/src/other' }));
  const { rows } = await loadStates(claude, log);
  expect((await loadStates(claude, drafts, log)).rows).toEqual(rows);
  const store = new ScratchStore(claude);
  const archive = await store.load({ ...log, ...drafts });
  rmSync(store.path(MAIN));
  await store.load({}, archive);
  expect([archive.rows, archive.about('claude:one').projectDir]).toEqual([rows, '/src/shop']);
});

test("a session that has only its sub-agents' logs gets its prompts", async () => {
  const work = c.log('one', [{ ...c.answer('found', 'found'), timestamp: c.at(5) }]);
  const archive = await loadStates(claude, {
    [`${c.PROJECT}/one/subagents/agent-a1.jsonl`]: work,
    ...history(typed('one', 0, 'look'), typed('one', 9, 'thanks')),
  });
  expect(archive.texts.filter(Boolean)).toEqual(['look', 'found', 'thanks']);
});

test('lines that name no session make one for each project and day, unless a log has them', async () => {
  const archive = await loadStates(claude, {
    [MAIN]: c.log('one', [c.user('ask', 'logged')]),
    ...history(
      typed(undefined, 0, 'logged'),
      typed(undefined, 0, 'elsewhere', { project: '/src/blog' }),
      typed(undefined, 600, 'first'),
      typed(undefined, 700, 'second'),
      typed(undefined, DAY, 'next day'),
    ),
  });
  const sessions = [...archive.sessions.values()].map(({ entries }) => entries.map(({ text }) => text));
  expect(sessions).toEqual([['logged'], ['first', 'second'], ['elsewhere'], ['next day']]);
});

test('a history that grew costs only the sessions that grew and have no log', async () => {
  const store = new ScratchStore(claude);
  const old = [typed('one', 0, 'logged'), typed('two', 1, 'still'), typed('three', 2, 'a')];
  const archive = await store.load({ [MAIN]: c.log('one', [c.user('ask', 'long '.repeat(4000))]), ...history(...old) });
  const loaded: string[] = [];
  archive.load = (ids) => {
    loaded.push(...ids);
    return MemoryArchive.prototype.load.call(archive, ids);
  };
  store.write(history(...old, typed('one', 3, 'more'), typed('three', 4, 'b')));
  await archive.run(claude, [store.root]);
  expect(loaded).toEqual(['claude:three']);
});

test('a session that was never logged cannot be resumed', () => {
  const env = { home: '/h', accountHome: '/h', platform: 'linux', variables: {} } as const;
  const resume = (...units: string[]) => claude.resume?.({ nativeId: 'one', units }, env)?.words;
  expect([resume('/h/history.jsonl'), resume('/h/history.jsonl', '/h/one.jsonl')]).toEqual([
    undefined,
    ['claude', '--resume', 'one'],
  ]);
});
