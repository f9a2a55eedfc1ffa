// The readers agree on what a call means, whichever agent logged it.
import { expect, test } from 'vitest';
import * as claude from '../../../fixtures/claude-log.js';
import * as codex from '../../../fixtures/codex-log.js';
import * as s from '../../../fixtures/stores.js';
import { requireSource } from '../../../sources/registry.js';
import { type Files, loadStates } from '../../support/scratch-store.js';
import * as cline from '../cline/store.js';
import * as copilot from '../copilot/log.js';
import * as opencode from '../opencode/store.js';

const read = (name: string, ...states: Files[]) => loadStates(requireSource(name.replace(/ .*/, '')), ...states);
const junieLog = (block: s.LogEvent): Files => ({ 'one/events.jsonl': s.junieLog([s.live(block)]) });
const codexLog = (...lines: codex.Line[]): Files => ({
  [codex.fileOf(codex.ROOT)]: codex.rollout([codex.meta(codex.ROOT), ...codex.turn(codex.uuid(101)), ...lines]),
});

/** A store that holds one call to the IDE's MCP server. */
const IDE_CALLS: Record<string, (tool: string, args: s.Fields, text: string) => Files> = {
  junie: (tool, args, output) => junieLog(s.ideCall('a', tool, args, { output })),
  claude: (tool, args, text) => ({
    [`${claude.PROJECT}/one.jsonl`]: claude.log('one', [
      claude.call('a', `mcp__idea__${tool}`, args),
      claude.result('a', [{ type: 'text', text }]),
    ]),
  }),
  codex: (tool, args, text) =>
    codexLog(
      codex.item('McpToolCall', { id: 'a', server: 'idea', tool, arguments: args, result: { content: [{ text }] } }),
    ),
  copilot: (tool, args, text) => ({
    'session-state/one/events.jsonl': copilot.log(copilot.tool('a', `idea-${tool}`, args, text)),
  }),
  opencode: (tool, args, text) => ({
    'opencode.db': opencode.database({
      v1: [{ id: 'one', messages: [opencode.reply([opencode.tool(`idea_${tool}`, args, text)])] }],
    }),
  }),
  'cline sessions': (tool, args, text) =>
    cline.session(cline.called(`idea__${tool}`, args, JSON.stringify({ content: [{ text }] }))),
  'cline tasks': (toolName, args, text) =>
    cline.task([
      cline.say('use_mcp_server', { serverName: 'idea', toolName, arguments: JSON.stringify(args) }),
      cline.say('mcp_server_response', text),
      cline.say('api_req_started', {}),
    ]),
};

test.each(Object.entries(IDE_CALLS))("the IDE's tools are commands and edits under %s", async (name, store) => {
  const answer = '{"command_exit_code":2,"command_output":"no rule"}';
  const ran = await read(name, store('execute_terminal_command', { command: 'make' }, answer));
  expect(ran.rows[0]).toMatchObject({ kind: 'command', text: 'make', exitCode: 2, output: 'no rule' });
  const wrote = await read(name, store('create_new_file', { pathInProject: 'a', text: 'x\n' }, 'ok'));
  expect(wrote.rows[0]).toMatchObject({ kind: 'edit', path: 'a', status: 'completed', linesAdded: 1, text: null });
});

const clineAsk = (name: string, text: unknown, ...told: string[]): Files =>
  cline.task([cline.ask(name, text, { conversationHistoryIndex: 0 })], ['<task>x</task>', ...told]);
const DENIED = 'The user denied this operation.';

test.each([
  ['junie', junieLog(s.terminal('a', 'make', { status: 'REJECTED' }))],
  ['codex', codexLog(codex.commandItem('a', 'make', { status: 'declined', exit_code: null }))],
  ['cline', clineAsk('command', 'make', DENIED)],
])('a command that the person declined in %s is a refused command', async (name, store) => {
  expect((await read(name, store)).select('kind', 'text', 'status', 'exitCode')).toEqual([
    ['command', 'make', 'refused', null],
  ]);
});

test('a step keeps its entry when the call that waited becomes a refused edit', async () => {
  const edit = { tool: 'newFileCreated', path: 'a', content: 'x\n' };
  const [waiting] = (await read('cline', clineAsk('tool', edit))).rows;
  expect(waiting).toMatchObject({ kind: 'tool', status: 'running' });
  const { rows } = await read('cline', clineAsk('tool', edit), clineAsk('tool', edit, DENIED));
  expect(rows).toMatchObject([{ key: waiting?.key, kind: 'edit', status: 'refused', text: DENIED }]);
});
