import { execSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, copyFileSync, truncateSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { readPayload } from '../../../recall/hooks/payload.js';
import { Database } from '../../../sinks/duckdb/engine.js';
import { failed, loadRecallHistory, POOL_ERROR } from '../../support/recall-history.js';
import { World } from '../../support/world.js';

interface HookConfig {
  readonly hooks: Record<string, { matcher?: string; hooks: { command: string }[] }[]>;
}

const world = new World();
const PAYLOAD = JSON.stringify({ session_id: 'any', project_path: '/src/shop' });

beforeAll(() => loadRecallHistory(world));
afterAll(() => world.dispose());

test('a whole session against the installed commands leaves nothing of theirs in the archive', async () => {
  expect((await world.call(['install', 'junie-auto'])).status).toBe(0);
  const { hooks }: HookConfig = JSON.parse(world.read('home/.junie/config.json'));
  const injected: string[] = [];
  /** As Junie does it: through the shell, without the person's variables, each output in a section of its own. */
  const fire = (event: string, fields: s.Fields): string => {
    const { HOME, JUNIE_HOME } = world.env;
    const input = `${JSON.stringify({ hook_event_name: event, cwd: JUNIE_HOME, project_path: '/src/shop', ...fields })}\n`;
    const outputs = (hooks[event] ?? [])
      .flatMap((group) => group.hooks)
      .map(({ command }) => execSync(command, { env: { HOME, JUNIE_HOME }, input, encoding: 'utf8' }))
      .filter(Boolean);
    injected.push(...outputs);
    return outputs.map((output) => `<additional_context>\n${output}</additional_context>\n`).join('');
  };
  const events: s.Fields[] = [];
  const log = (...more: s.Fields[]): void => {
    events.push(...more);
    world.write('home/.junie/sessions/now/events.jsonl', s.junieLog(events));
  };

  const prompt = 'checkout hangs under load on staging';
  const opening = fire('UserPromptSubmit', { session_id: 'now', prompt });
  expect(opening).toMatch(/Latest work.*Pool exhaustion.*may bear on this.*starves/s);
  log(s.prompt('p', opening + prompt));

  expect(fire('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'make loadtest' } })).toBe('');
  // A note before a command is logged as a part of its output.
  log(failed('a', 'make loadtest', opening + POOL_ERROR));

  const fix = fire('PreToolUse', { tool_name: 'Read', tool_input: { file_path: '/src/shop/db/Pool.kt' } });
  expect(fix).toMatch(/That error came up before.*edited db\/Pool\.kt.*Earlier changes to Pool\.kt/s);
  log(s.live({ ...s.viewed('b', 'db/Pool.kt'), details: fix }));

  log(s.live({ kind: 'ContextCompactionBlockUpdatedEvent', stepId: 'c' }));
  const packet = fire('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'ls' } });
  expect(packet).toMatch(new RegExp(`Task: ${prompt}\n.*Open failure: make loadtest\n  ${POOL_ERROR}`, 's'));
  log(s.live(s.terminal('d', 'ls', { output: `${packet}db` })), s.live(s.result('r', 'Staging is mended.')));

  expect(fire('SessionEnd', { reason: 'exit' })).toBe('');
  expect(injected).toHaveLength(4);

  await world.run({ junieRoots: [world.path('home/.junie')] });
  expect(
    await world.rows("SELECT nullif(text, ''), output FROM entries WHERE session_id = 'junie:now' ORDER BY seq"),
  ).toEqual([
    [prompt, null],
    ['make loadtest', POOL_ERROR],
    [null, null],
    [null, null],
    ['ls', 'db'],
    ['Staging is mended.', null],
  ]);
  expect(await world.rows("FROM _etl.steps step WHERE contains(step::VARCHAR, 'deja-etl')")).toEqual([]);
});

test('a hook that cannot do its work exits 0 in silence, and tells the cause on stderr', async () => {
  world.write('broken.jsonc', '{"noRecall": [');
  copyFileSync(world.db, world.path('old.duckdb'));
  chmodSync(world.path('old.duckdb'), 0o600);
  const old = await Database.open(world.path('old.duckdb'));
  await old.script("UPDATE _etl.meta SET value = '0' WHERE key = 'index_version'");
  old.close();
  // Too large for a hook to upgrade a copy.
  truncateSync(world.path('old.duckdb'), 8 * 2 ** 20);
  const cases: [args: string[], input: string, cause: string][] = [
    [['hook-prompt'], 'not json', 'not a JSON object'],
    [['--confg', 'hook-context'], PAYLOAD, '--confg'],
    [['hook-context', '--db'], PAYLOAD, '--db'],
    [['hook-nothing'], PAYLOAD, 'no such hook'],
    [['--config', 'broken.jsonc', 'hook-context'], PAYLOAD, 'does not parse'],
    [['hook-context', '--db', 'broken.jsonc'], PAYLOAD, 'not a deja-etl archive'],
    [['hook-context', '--db', 'old.duckdb'], PAYLOAD, 'deja-etl run'],
  ];
  for (const [args, input, cause] of cases) {
    expect(world.cli(args, input)).toEqual({ status: 0, stdout: '', stderr: expect.stringContaining(cause) });
  }
});

test.concurrent.for([
  ['answers a whole payload', PAYLOAD, /Pool exhaustion/, /^$/],
  ['gives up on half a payload', PAYLOAD.slice(0, -1), /^$/, /gave up/],
] as const)('with stdin left open, a hook %s', async ([, input, stdout, stderr], { expect }) => {
  const hook = world.start(['--db', world.db, 'hook-context', '--junie']);
  hook.stdin.write(input);
  expect(await Promise.all([text(hook.stdout), text(hook.stderr), once(hook, 'exit')])).toEqual([
    expect.stringMatching(stdout),
    expect.stringMatching(stderr),
    [0, null],
  ]);
});

test.concurrent.for([[['hook-event', 'codex', 'SessionEnd']], [['hook-tool', '--junie']]])(
  '%s gives up by itself when nothing comes on an open stdin',
  async ([words], { expect }) => {
    const hook = world.start(words);
    expect(await Promise.all([text(hook.stdout), text(hook.stderr), once(hook, 'exit')])).toEqual([
      '',
      expect.stringMatching(/^[^\n]*gave up after two seconds[^\n]*\n$/),
      [0, null],
    ]);
  },
);

test('a payload that is longer than one read arrives whole', () => {
  const input = JSON.stringify({ padding: 'x'.repeat(2 ** 20), session_id: 'long', cwd: '/src/shop' });
  expect(world.cli(['--db', world.db, 'hook-event', 'claude', 'SessionStart'], input).stdout).toContain('Pool exh');
});

test('hooks have help, and the program names them', () => {
  expect(world.cli(['hook-tool', '--help']).stdout).toContain('Usage: deja-etl hook-tool');
  expect(world.cli(['--help']).stdout).toMatch(/hook-context.*hook-prompt.*hook-tool.*hook-session-end/s);
});

test('a payload may have a BOM, span lines and come a byte at a time, up to its limit', async () => {
  const bytes = Buffer.from(`\ufeff\r\n${JSON.stringify({ tool_input: {}, prompt: 'café }' }, null, 1)}\r\n`);
  expect((await readPayload([...bytes].map((byte) => Buffer.of(byte)))).prompt).toBe('café }');
  await expect(readPayload([Buffer.from('{"prompt":"'), Buffer.alloc(2 ** 24, 'x')])).rejects.toThrow('16 MiB');
});
