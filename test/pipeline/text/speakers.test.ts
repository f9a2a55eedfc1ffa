import { describe, expect, test } from 'vitest';
import { mergeSession } from '../../../pipeline/merge/merge.js';
import type { Item } from '../../../pipeline/model.js';
import { SessionFold } from '../../../pipeline/stages/fold.js';
import { prune } from '../../../pipeline/stages/prune.js';
import { strip } from '../../../pipeline/stages/strip.js';
import { whoSaid } from '../../../pipeline/text/speakers.js';

const tag = (name: string, inside: string, attributes = ''): string => `<${name}${attributes}>\n${inside}\n</${name}>`;
const said = (text: string): string[] => [whoSaid(text).typed, whoSaid(text).written];

describe('a wrapper', () => {
  test.each([
    `${tag('system_instruction', 'Work in /src.')}\n\nfix the cart`,
    `\n${tag('system-instruction', 'a')}\r\n\r\n${tag('workspace_context', '<cwd>/src</cwd>')}\r\nfix the cart`,
    `fix the cart\n\n${tag('system-reminder', 'a')}\n${tag('environment_details', 'b')}\n`,
    '<ide_opened_file>cart.ts</ide_opened_file>fix the cart',
    `${tag('editor_info', 'linux')}\n${tag('user_query', 'fix the cart')}`,
    '[[ ## question ## ]]\n\nfix the cart',
  ])('is cut from %j', (text) => expect(said(text)).toEqual(['fix the cart', '']));

  test.each([
    tag('board-card', 'Column: doing'),
    tag('relay_state', '<lane>3</lane>'),
    tag('channel', 'general', ' source="chat"'),
    tag('TEAM_RULES', 'Be brief.'),
  ])('that only its shape gives away is set aside, not lost: %j', (wrapper) => {
    expect(said(`${wrapper}\nfix the cart`)).toEqual(['fix the cart', wrapper]);
    expect(said(`fix the cart\n\n${wrapper}`)).toEqual(['fix the cart', wrapper]);
    expect(said(wrapper)).toEqual(['', wrapper]);
  });

  test.each([
    '<div> is not closed',
    `${tag('div', 'x', ' id="a"')}\ncentre this`,
    `${tag('CartRow', 'x', ' id="a"')}\nwhy twice`,
    `${tag('sl-button', 'Pay', ' @click="pay"')}\nnothing happens`,
    `${tag('user-info', '<p>Ann</p>')}\nmake it bold`,
    `${tag('price-tag', '3')}\nwhy is price-tag blank`,
    `${tag('context-param', '<param-name>a</param-name>')}\nis it read`,
    `${tag('bean', '<property name="a"/>', ' id="pool"')}\nraise the size`,
    `${tag('error_log', 'boom')}\nexplain`,
    `add a coupon field\n${tag('acceptance_criteria', 'One for each order.')}`,
    tag('task', 'add a coupon field'),
    `where does this come from:\n${tag('system-reminder', 'a')}`,
    `The server sent me this:\n${tag('agent-message', 'a')}`,
    `before\n${tag('system-reminder', 'a')}\nafter`,
    '<system_instruction> is never closed',
    'Tool loaded. What does that mean',
    'Operation stopped by hook: busy\n\nwhy do I get this?',
    'Implement the following plan: first the cart, then the tax',
    'Create a PR',
    '  indented\n',
  ])("is not seen in the person's %j", (text) => expect(said(text)).toEqual([text, '']));

  test('costs no more than its length, however many there are', () => {
    const many = `${tag('system-reminder', 'a')}\n`.repeat(50_000);
    expect(said(`${many}fix the cart\n${many}`)).toEqual(['fix the cart', '']);
  });
});

describe("a program's message", () => {
  test.each([
    'Tool loaded.',
    'Unknown skill: deploy',
    'Operation stopped by hook: busy\n\nTry later.',
    'Base directory for this skill: /skills/a\n\n# A',
    '[Request interrupted by user for tool use]',
    tag('task-notification', '<status>completed</status>'),
    tag('teammate-message', '{"type":"idle_notification"}', ' teammate_id="tax"'),
  ])('is noise: %j', (text) => expect(said(text)).toEqual(['', '']));

  test.each([
    [tag('teammate-message', 'Tax is done.', ' teammate_id="tax"'), 'tax: Tax is done.'],
    [tag('ci-monitor-event', 'lint failed'), 'lint failed'],
    [
      `Another Claude session sent a message:\n${tag('agent-message', 'Done.')}\n\nThis came from another Claude session.`,
      'Done.',
    ],
    [`A new event arrived:\n${tag('deploy-event', 'red')}`, tag('deploy-event', 'red')],
    [tag('system_instruction', 'Review the branch.'), 'Review the branch.'],
    ['Continue from where you left off.', 'Continue from where you left off.'],
  ])('stays readable: %j', (text, written) => expect(said(text)).toEqual(['', written]));

  test("gives the person's comments on a diff back to them, and not a bot's", () => {
    const comment = (n: number, words: string, where: string): string =>
      `Comment #${n}:\n\nFile: cart.ts\nLine: ${n}\nUser comment: "${words}"\n\nComment metadata:\nThis comment was left on ${where}.\n`;
    const comments = `${comment(1, 'round "up"', 'a file')}\n${comment(2, 'unused', 'GitHub by @bot')}`;
    expect(said(tag('system-instruction', `The user has added 2 comments to the diff.\n\n${comments}`))).toEqual([
      'round "up"\n(cart.ts:1)',
      'unused\n(cart.ts:2)',
    ]);
  });
});

describe('strip', () => {
  const folded = (...items: (string | Item)[]) => {
    const fold = new SessionFold('claude:one');
    const updates = items.map((item, ordinal) => ({
      step: `${ordinal}`,
      origin: `${ordinal}`,
      ordinal,
      items: [typeof item === 'string' ? { kind: 'prompt' as const, text: item } : item],
    }));
    fold.add({ sessionId: 'claude:one', updates });
    return fold.finish({ id: 'unit', readerVersion: 1 });
  };
  const rows = (...items: (string | Item)[]) =>
    strip(folded(...items)).entries.map(({ kind, text, generated }) => [kind, text, generated]);

  test('marks an approved plan, and makes a reply of what the person added', () => {
    const plan = 'Implement the following plan:\n\n# Round up\nTotals are off.';
    const hint = 'If you need specific details from before exiting plan mode, read /a.jsonl';
    expect(rows(`${plan}\n\n${hint}\n\nUser feedback on this plan: keep the API`)).toEqual([
      ['prompt', plan, true],
      ['reply', 'keep the API', false],
    ]);
  });

  test('keeps the key for the words, and gives what was set aside names of its own', () => {
    const logged = folded(`${tag('board-card', 'doing')}\nfix the cart`);
    const [words, aside] = strip(logged).entries;
    expect(words).toEqual({ ...logged.entries[0], text: 'fix the cart' });
    expect(aside).toMatchObject({ kind: 'attachment', text: tag('board-card', 'doing'), generated: true });
    expect(aside?.key).not.toBe(words?.key);
    expect(aside?.origin).not.toBe(words?.origin);
  });

  test('cuts a reply too, and leaves a task that a model wrote whole', () => {
    const task = `${tag('files_to_read', 'cart.ts')}\nfind the bug`;
    expect(
      rows(
        { kind: 'reply', text: `use pnpm\n${tag('system-reminder', 'a')}` },
        { kind: 'prompt', text: task, generated: true },
      ),
    ).toEqual([
      ['reply', 'use pnpm', false],
      ['prompt', task, true],
    ]);
  });

  test("knows a button's prompt in the program that has the button", () => {
    const host = tag('system_instruction', 'You are working inside Conductor.');
    expect(rows(`${host}\nfix the cart`, 'Create a PR')[1]).toEqual(['prompt', 'Create a PR', true]);
  });

  test('takes a notice out of an archive that holds it as a prompt', () => {
    const archived = folded('fix the cart', 'Tool loaded.');
    expect(mergeSession(archived, strip(archived), 'unit').entries.map(({ text }) => text)).toEqual(['fix the cart']);
  });
});

test('the files that a host lists as attached follow the prompt', () => {
  const list = tag('system_instruction', 'The user has attached these files.\n- /src/run log.txt\n- /src/cart.png');
  const stripped = (text: string) => {
    const fold = new SessionFold('claude:a');
    fold.add({
      sessionId: 'claude:a',
      updates: [{ step: 'p', mode: 'replace', ordinal: 0, items: [{ kind: 'prompt', text }] }],
    });
    return prune(strip(fold.finish({ id: 'u', readerVersion: 1 }))).entries;
  };
  const entries = stripped(`${list}\n\nfix`);
  expect(entries.map(({ kind, text }) => [kind, text])).toEqual([
    ['prompt', 'fix'],
    ['attachment', '/src/run log.txt\n/src/cart.png'],
  ]);
  expect(new Set(entries.map(({ key }) => key)).size).toBe(2);
  expect(stripped(list).map(({ kind, generated }) => [kind, generated])).toEqual([['prompt', true]]);
});
