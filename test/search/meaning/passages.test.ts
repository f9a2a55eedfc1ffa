import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mayBeEnglish } from '../../../search/meaning/language.js';
import { cutMessage, passagesOf, type Spoken } from '../../../search/meaning/passages.js';

type Row = [kind: string, text: string, rest?: Partial<Spoken>];

function cut(title: string | null, ...rows: Row[]): string[] {
  const entries = rows.map(([kind, text, rest], seq) => ({
    seq,
    kind,
    text,
    generated: false,
    subagent: null,
    ...rest,
  }));
  return passagesOf(title, entries).map(({ seq, part, text }) => `${seq}.${part} ${text}`);
}

test("the conversation is the title, what was typed and each turn's last answer", () => {
  expect(
    cut(
      'Walrus shipments',
      ['prompt', 'Where is the walrus now?'],
      ['answer', 'Let me look at the manifest.'],
      ['prompt', 'Search every harbour for it.', { subagent: 'scout' }],
      ['answer', 'It is in **Zanzibar**:\n```sh\ntrack --walrus\n```\nSee the `manifest`.'],
      ['answer', 'No harbour knows of it.', { subagent: 'scout' }],
      ['prompt', 'go on'],
      ['prompt', 'Continue from where you left off.', { generated: true }],
      ['prompt', 'Implement the following plan:\n\n# Bring it home', { generated: true }],
      ['reply', 'Where is the walrus now?'],
      ['result', 'The walrus is back home.'],
    ),
  ).toEqual([
    '-1.0 Walrus shipments',
    '0.0 Where is the walrus now?',
    '3.0 It is in Zanzibar: See the manifest.',
    '7.0 Implement the following plan: Bring it home',
    '9.0 The walrus is back home.',
  ]);
});

test('a session that was delegated whole is about its task and its result', () => {
  const review = { subagent: 'review', generated: true };
  expect(
    cut(
      null,
      ['prompt', 'Review the code changes.', review],
      ['answer', 'I will read the diff first.', review],
      ['answer', 'The lock is never released.', review],
    ),
  ).toEqual(['0.0 Review the code changes.', '2.0 The lock is never released.']);
});

test('a passage ends where a line does', () => {
  const [first, second] = ['walrus '.repeat(40).trim(), 'heron '.repeat(50).trim()];
  expect(cutMessage(`${first}\r\n${second}\n\nThe end.`)).toEqual([first, `${second} The end.`]);
});

test('any message gives at most six short passages, each well formed and on one line', () => {
  const pieces = fc.constantFrom('word', ' ', '\n', '```', '👍', 'x'.repeat(499), 'a long sentence '.repeat(30));
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 60, size: 'max' }), (some) => {
      const passages = cutMessage(some.join(''));
      expect(passages.length).toBeLessThanOrEqual(6);
      expect(passages.filter((text) => !/^.{1,500}$/.test(text) || !text.isWellFormed())).toEqual([]);
    }),
  );
});

test.each([
  'почему сборка такая медленная',
  '修复登录页面的 bug',
  'warum war der Steuersatz falsch',
  'pourquoi la connexion échoue',
  'por qué falla el inicio de sesión',
  'dlaczego testy nie działają',
  'tại sao kiểm tra thất bại',
  '404 500',
])('the model cannot read "%s"', (text) => {
  expect([mayBeEnglish(text), cut(null, ['prompt', text])]).toEqual([false, []]);
});

test.each([
  'ssh docker e2e',
  'maximumPoolSize',
  'ls -la /usr/share/locale/de',
  'de-duplicate rows',
  'the de facto standard',
  'José broke login',
  "Error: ENOENT: no such file or directory, open 'el.json'",
])('the model may read "%s"', (text) => {
  expect(mayBeEnglish(text)).toBe(true);
});
