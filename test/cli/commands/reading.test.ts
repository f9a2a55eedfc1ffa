import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { resumeLine } from '../../../display/resume-line.js';
import * as s from '../../../fixtures/stores.js';
import { parseFilter } from '../../../query/filter.js';
import { listSessions } from '../../../query/sessions/list.js';
import { readTranscript } from '../../../query/transcript/entries.js';
import { selectEntries } from '../../../query/transcript/selection.js';
import { edited, ran, said, useHistory } from '../../support/history.js';

const EVIL = '\u001b]0;x\u0007\u009b2J\u202e';
const CONTROL = /[^\P{Cc}\n]|\u202e/u;

const history = useHistory(
  {
    long: ['count', ...Array.from({ length: 600 }, (_, n) => said(`step ${n + 1}`))],
    [`evil@/src/${EVIL}`]: [
      `ask ${EVIL}`,
      ran(`make ${EVIL}`, 2, `linker exploded badly ${EVIL}`),
      edited(`a${EVIL}/b.c`),
      ran(`make ${EVIL}`, 0, '', { details: EVIL }),
      said(EVIL),
    ],
    'twin@/src/api': ['delegated', ran('true', null), (id) => ({ ...s.usage('m', 0.5, 1, 1), id })],
  },
  (world) => {
    const chats = [
      s.chat('handed', [s.asked('m1', 'delegated')], { model: 'agent_junie' }),
      s.chat('plain', [s.asked('m2', 'hello')], { title: 'Greeting', start: s.T0 - 1000 }),
    ];
    world.write('jetbrains/GoLand2026.1/workspace/w.xml', s.workspace(chats));
    world.write('jetbrains/GoLand2026.1/aia-task-history/handed.events', s.taskLog([s.taskPrompt(1, 'delegated')]));
    world.write('jetbrains/GoLand2026.1/aia-task-history/handed.agentsession', 'acp.registry.junie:twin');
  },
);
const { world } = history;

describe('list', () => {
  const ids = async (filter = parseFilter()) =>
    (await listSessions(history.db, filter, 10)).sessions.map(({ session_id }) => session_id);

  test('is latest first, counts each session, and leaves out a hidden chat', async () => {
    expect(await ids()).toEqual(['junie:twin', 'junie:evil', 'junie:long', 'jetbrains:plain']);
    expect((await listSessions(history.db, parseFilter(), 1)).sessions).toMatchObject([
      { prompts: 1, commands: 1, cost_usd: 0.5 },
    ]);
  });

  test('filters by entries and by sessions', async () => {
    expect(await ids(parseFilter({ kind: 'edit' }))).toEqual(['junie:evil']);
    expect(await ids({ ...parseFilter(), from: s.T0 + 500_000, withoutProjects: ['api'] })).toEqual([
      'junie:evil',
      'junie:long',
    ]);
  });
});

describe('show', () => {
  const readPage = async (start, filter, limit) =>
    readTranscript(history.db, await selectEntries(history.db, start, filter, limit));

  test('pages by seq and by entry_id, inside the filter', async () => {
    const page = await readPage({ id: 'long', from: 5 }, parseFilter(), 2);
    expect([page.entries.map(({ text }) => text), page.next]).toEqual([['step 5', 'step 6'], 7]);
    const entryId = page.entries[0]?.entry_id ?? '';
    for (const start of [{ id: entryId }, { id: 'long', from: entryId }]) {
      expect(await readPage(start, parseFilter(), 2)).toEqual(page);
      const filter = { ...parseFilter(), withoutProjects: ['shop'] };
      await expect(readPage(start, filter, 2)).rejects.toThrow('No session');
    }
  });

  test('prints each entry once across pages, and says where it stopped', async () => {
    const { stdout, stderr } = await world.call(['show', 'long', '--from', '3', '--limit', '550']);
    // The first line is the title, which comes from the work.
    expect(stdout.slice(stdout.indexOf('\n')).match(/step \d+/g)).toEqual(
      Array.from({ length: 550 }, (_, n) => `step ${n + 3}`),
    );
    expect(stderr).toContain('--from 553');
  });

  test('prints a hidden chat, and leads to its twin', async () => {
    expect((await world.call(['show', 'handed'])).stdout).toMatch(/own session is junie:twin.*delegated/s);
  });
});

describe('resume', () => {
  test('reopens the Junie session behind a chat, and sends a plain chat to the IDE', async () => {
    expect((await world.call(['resume', 'handed'])).stdout).toBe('cd /src/api && junie --session-id twin --resume\n');
    expect(await world.call(['resume', 'plain'])).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(/IDE.*GoLand2026\.1.*"Greeting"/),
    });
  });

  test.each(["/it's; $(id) `id` \\ *", `/a${EVIL}\tb\nc\r`, '/日本 語'])('a shell gets %j as it is', (folder) => {
    const line = resumeLine(folder, { words: ['junie', '--session-id', 'a b', '--resume'] }, 'linux');
    const stubs = `cd() { printf '%s|' "$@"; }; junie() { printf '%s|' "$@"; }`;
    expect(line).not.toMatch(CONTROL);
    expect(execFileSync('sh', ['-c', `${stubs}\n${line}`], { encoding: 'utf8' })).toBe(
      `${folder}|--session-id|a b|--resume|`,
    );
  });

  test("sets the agent's variables", () => {
    const command = { words: ['printenv', 'AGENT_HOME'], variables: { AGENT_HOME: "/it's $here" } };
    expect(execFileSync('sh', ['-c', resumeLine('/', command, 'linux')], { encoding: 'utf8' })).toBe("/it's $here\n");
    expect(resumeLine(null, command, 'win32')).toBe('$env:AGENT_HOME = "/it\'s `$here"; printenv "AGENT_HOME"');
  });

  test('quotes for PowerShell on Windows', () => {
    expect(resumeLine('C:\\$a “b', { words: ['junie', '--session-id', 'x', '--resume'] }, 'win32')).toBe(
      'cd -LiteralPath "C:\\`$a `“b" && junie --session-id "x" --resume',
    );
  });
});

test.each([
  [['list']],
  [['show', 'evil']],
  [['show', 'evil', '--format', 'markdown']],
  [['show', 'evil', '--json']],
  [['resume', 'evil']],
  [['how', 'make']],
  [['fix']],
  [['blame', 'b.c']],
])('%j prints no stored control character', async (args) => {
  const { status, stdout, stderr } = await world.call(args, args[0] === 'fix' ? 'linker exploded badly' : '');
  expect([status, stdout.includes('evil')]).toEqual([0, true]);
  expect(stdout + stderr).not.toMatch(CONTROL);
});

test.each([
  [['list', '--project', 'none', '--json'], 1, { sessions: [], more: false }],
  [['how', 'zzyzx', '--json'], 1, { query: 'zzyzx', commands: [] }],
  [['show', 'long', '--from', '601'], 1, /last is 600/],
  [['show', 'long', '--from', 'x'], 2, /entry's number/],
  [['fix'], 2, /Give the error/],
])('%j exits %i', async (args, exit, expected) => {
  const { status, stdout, stderr } = await world.call(args);
  expect(status).toBe(exit);
  if (expected instanceof RegExp) expect(stderr).toMatch(expected);
  else expect(JSON.parse(stdout)).toEqual(expected);
});
