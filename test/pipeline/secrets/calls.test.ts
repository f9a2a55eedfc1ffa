import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Draft, Item } from '../../../pipeline/model.js';
import { createRedactor } from '../../../pipeline/secrets/redactor.js';
import { SessionFold } from '../../../pipeline/stages/fold.js';
import { redactSession } from '../../../pipeline/stages/redact.js';
import { callItems } from '../../../sources/calls/call-items.js';
import { armour, hex, mixed, pem, prefixLines } from './made-up.js';

const redactor = createRedactor();
const GONE = '[redacted:password]';

/** The last of these steps, redacted. A stored row is redacted again under new rules, which must change nothing more. */
function last(...steps: Item[][]): Draft | undefined {
  const fold = new SessionFold('made-up:a');
  fold.add({
    sessionId: 'made-up:a',
    updates: steps.map((items, ordinal) => ({ step: `${ordinal}`, items, ordinal })),
  });
  const once = redactSession(fold.finish({ id: 'a', readerVersion: 1 }), redactor);
  expect(redactSession(once, redactor)).toEqual(once);
  return once.entries.at(-1);
}
const call = (tool: string, input: unknown, output: string | null = null) =>
  callItems({ type: 'other', tool, input }, { ending: 'done', output });
const run = (command: string, output: string) => callItems({ type: 'run', command }, { ending: 'done', output });

describe('a generated password', () => {
  const drawnFrom = (first: number) =>
    fc
      .array(fc.integer({ min: first, max: 126 }), { minLength: 14, maxLength: 40 })
      .map((codes) => String.fromCharCode(...codes));
  const holds = (first: number, check: (password: string) => void) =>
    fc.assert(fc.property(fc.noShrink(fc.noBias(drawnFrom(first))), check), { numRuns: 1000, seed: 1 });
  const textOf = (tool: string, input: unknown) => last(call(tool, input))?.text;

  it('goes whole from an argument, at any depth and in any notation', () => {
    holds(32, (password) => {
      expect(textOf('connect', { host: 'db', password, port: 1 })?.replaceAll('"', '')).toBe(
        `host: db\npassword: ${GONE}\nport: 1`,
      );
      expect(textOf('connect', { db: [{ password }] })).toBe(`db: [{"password":"${GONE}"}]`);
      expect(textOf('connect', JSON.stringify({ password }, null, 1))).toBe(`{\n "password": "${GONE}"\n}`);
    });
  });

  it('goes whole from what a browser types', () => {
    holds(32, (text) => {
      expect(textOf('browser_type', { text, element: 'Password field' })).toBe(
        `text: ${GONE}\nelement: Password field`,
      );
      const fields = (value: string) => [
        { name: 'User', value: 'ann' },
        { name: 'Password', value },
      ];
      expect(textOf('browser_fill_form', { fields: fields(text) })).toBe(`fields: ${JSON.stringify(fields(GONE))}`);
    });
  });

  it('goes whole from an output in JSON', () => {
    holds(32, (password) => {
      expect(redactor.redact(JSON.stringify({ password, port: 1 }))).toBe(`{"password":"${GONE}","port":1}`);
    });
  });

  it('goes from a line of .env, where only its own quotes may stay', () => {
    holds(33, (password) => {
      expect(redactor.redact(`A=1\nDB_PASSWORD=${password}\nB=2`)).toMatch(
        /^A=1\nDB_PASSWORD=(?:\[redacted:password\]|.?(["'`])\[redacted:password\]\1[,;)\]]?)\nB=2$/,
      );
    });
    holds(32, (password) => {
      expect(redactor.redact(`DB_PASSWORD=${JSON.stringify(password)}\n`)).toBe(`DB_PASSWORD="${GONE}"\n`);
    });
  });
});

describe('arguments', () => {
  it.each([
    [{ password: 'Swordfish' }, `password: ${GONE}`],
    [{ pass: 1234 }, `pass: ${GONE}`],
    [{ password: 'the owl is\nnot a lark', n: 1 }, `password: "${GONE}"\nn: 1`],
    [{ api_key: `ghp_${mixed(36)}` }, 'api_key: [redacted:github-token]'],
    [{ api_key: 'test-key', password: '$DB_PASSWORD' }, 'api_key: test-key\npassword: $DB_PASSWORD'],
    [{ token: 'identifier', pwd: '/src/shop' }, 'token: identifier\npwd: /src/shop'],
    [{ prompt: 'Notes\npassword: ask the owner for it' }, 'prompt: Notes\npassword: ask the owner for it'],
  ])('%j', (input, text) => {
    expect(last(call('connect', input))?.text).toBe(text);
  });

  it('are mended in a row that an earlier release stored', () => {
    expect(last([{ kind: 'tool', tool: 'connect', text: 'host: db\npassword: Tr(u) b&x.y' }])?.text).toBe(
      `host: db\npassword: ${GONE}`,
    );
  });

  it('go from a script that calls a browser tool', () => {
    const script = (text: string) => `await tools.mcp__web__browser_type({ element: "Password", text: '${text}' });`;
    expect(last(call('exec', script('swordfish')))?.text).toBe(script(GONE));
  });

  it('go from the output that repeats them', () => {
    const input = { selector: '#password', value: 'swordfish' };
    expect(last(call('puppeteer_fill', input, 'Filled #password with: swordfish'))).toMatchObject({
      text: `selector: #password\nvalue: ${GONE}`,
      output: `Filled #password with: ${GONE}`,
    });
  });
});

describe('a field that only a snapshot names', () => {
  const snapshot = (listing: string) => call('take_snapshot', {}, listing);
  const chrome = snapshot('uid=1_3 textbox "Email"\nuid=1_4 textbox "Password"');

  it('is known by its handle', () => {
    const elements = (value: string) => [
      { uid: '1_3', value: 'ann' },
      { uid: '1_4', value },
    ];
    expect(last(chrome, call('fill', { uid: '1_4', value: 'swordfish' }))?.text).toBe(`uid: 1_4\nvalue: ${GONE}`);
    expect(last(chrome, call('fill_form', { elements: elements('swordfish') }))?.text).toBe(
      `elements: ${JSON.stringify(elements(GONE))}`,
    );
    expect(last(snapshot('- textbox "Password" [ref=e2]'), run('agent-browser fill @e2 "swordfish"', ''))?.text).toBe(
      `agent-browser fill @e2 "${GONE}"`,
    );
  });

  it('is another field after the next snapshot', () => {
    const typed = call('fill', { uid: '1_4', value: 'swordfish' });
    expect(last(chrome, snapshot('uid=1_4 textbox "Search"'), typed)?.text).toBe('uid: 1_4\nvalue: swordfish');
  });
});

it.each([
  ['echo $DB_PASSWORD', 'swordfish\n', `${GONE}\n`],
  ['printenv API_TOKEN', 'swordfish', '[redacted:token]'],
  ["kubectl get secret db -o jsonpath='{.data.dsn}' | base64 -d", 'swordfish', '[redacted:secret]'],
  ['gh auth token', 'not logged in', 'not logged in'],
  ['cd /src && gh auth token 2>&1', 'swordfish', '[redacted:secret]'],
  ['bash -lc "gh auth token"', 'swordfish', '[redacted:secret]'],
  ['set -a; source .env && echo "$DB_PASSWORD"\n', 'swordfish', GONE],
  ['whoami; echo $DB_PASSWORD', 'annabel', 'annabel'],
  ['echo $SHELL', 'fish', 'fish'],
  ['echo $PWD', 'shop', 'shop'],
])('what %s prints', (command, output, stored) => {
  expect(last(run(command, output))?.output).toBe(stored);
});

describe('the middle of a private key', () => {
  const KEY = '[redacted:private-key]';
  const [a, b, c] = [mixed(64), mixed(65).slice(1), mixed(66).slice(2)];
  const hunk = (...lines: string[]) => `@@ -4,2 +4,2 @@\n ${lines[0]}\n-${lines[1]}\n+${lines[2]}\n`;
  const diffOf = (path: string, diff: string) => last([{ kind: 'edit', path, diff }])?.diff;

  it('goes from a hunk, whatever the file is called', () => {
    expect(diffOf('deploy/values.yaml', hunk(a, b, c))).toBe(hunk(KEY, KEY, KEY));
    expect(last(run('git diff', `--- a/k\n+++ b/k\n${hunk(a, b, c)}`))?.output).toBe(
      `--- a/k\n+++ b/k\n${hunk(KEY, KEY, KEY)}`,
    );
  });

  it('goes from a passage and from numbered lines', () => {
    const change = { before: a, after: b, binary: false, restated: false, passage: true };
    expect(last([{ kind: 'edit', path: 'tls.key', change }])?.change).toMatchObject({ before: KEY, after: KEY });
    expect(last(call('read', { file: 'a' }, `     4→${a}\n     5→${b}`))?.output).toBe(`     4→${KEY}\n     5→${KEY}`);
    expect(last(run('sed -n 3p ~/.ssh/id_ed25519', mixed(70)))?.output).toBe(KEY);
  });

  it.each([
    ['tls.crt', hunk(a, b, c)],
    ['sums.txt', hunk(hex(64), hex(64), hex(64))],
    ['a.pem', `@@ -0,0 +1,5 @@\n${prefixLines('+', pem('CERTIFICATE').join('\n'))}\n`],
    ['a.pem', hunk(a, b, armour('END', 'CERTIFICATE'))],
  ])('is not what %s holds (%#)', (path, diff) => {
    expect(diffOf(path, diff)).toBe(diff);
  });
});
