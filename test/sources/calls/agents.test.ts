// The readers agree on what a call means, whichever agent logged it.
import { expect, test } from 'vitest';
import * as claude from '../../../fixtures/claude-log.js';
import * as cline from '../../../fixtures/cline-store.js';
import * as codex from '../../../fixtures/codex-log.js';
import * as copilot from '../../../fixtures/copilot-log.js';
import * as opencode from '../../../fixtures/opencode-store.js';
import * as s from '../../../fixtures/stores.js';
import { requireSource } from '../../../sources/registry.js';
import { type Files, loadStates } from '../../support/scratch-store.js';

const read = (name: string, ...states: Files[]) => loadStates(requireSource(name.replace(/ .*/, '')), ...states);
const junieLog = (block: s.LogEvent): Files => ({ 'one/events.jsonl': s.junieLog([s.live(block)]) });
const codexLog = (...lines: codex.Line[]): Files => ({
  [codex.fileOf(codex.ROOT)]: codex.rollout([codex.meta(codex.ROOT), ...codex.turn(codex.uuid(101)), ...lines]),
});

/** A store that holds one call to an MCP server. */
const MCP_CALLS: Record<string, (server: string, tool: string, args: s.Fields, text: string) => Files> = {
  junie: (server, tool, args, output) =>
    junieLog(s.ideCall('a', tool, args, { output, toolName: `${server}/${tool}` })),
  jetbrains: (server, tool, args, output) => ({
    'IDEA2026.1/aia-task-history/c.events': s.taskLog([
      s.taskBlock(1, {
        kind: 'McpBlockUpdatedEvent',
        stepId: 'a',
        status: 'COMPLETED',
        toolName: `mcp__${server}__${tool}`,
        arguments: args,
        output,
      }),
    ]),
  }),
  claude: (server, tool, args, text) => ({
    [`${claude.PROJECT}/one.jsonl`]: claude.log('one', [
      claude.call('a', `mcp__${server}__${tool}`, args),
      claude.result('a', [{ type: 'text', text }]),
    ]),
  }),
  'codex events': (server, tool, args, text) =>
    codexLog(
      codex.event('mcp_tool_call_end', {
        call_id: 'a',
        invocation: { server, tool, arguments: args },
        result: { Ok: { content: [{ text }] } },
      }),
    ),
  codex: (server, tool, args, text) =>
    codexLog(codex.item('McpToolCall', { id: 'a', server, tool, arguments: args, result: { content: [{ text }] } })),
  copilot: (server, tool, args, text) => ({
    'session-state/one/events.jsonl': copilot.log(copilot.tool('a', `${server}-${tool}`, args, text)),
  }),
  opencode: (server, tool, args, text) => ({
    'opencode.db': opencode.database({
      v1: [{ id: 'one', messages: [opencode.reply([opencode.tool(`${server}_${tool}`, args, text)])] }],
    }),
  }),
  'cline sessions': (server, tool, args, text) =>
    cline.session(cline.called(`${server}__${tool}`, args, JSON.stringify({ content: [{ text }] }))),
  'cline tasks': (serverName, toolName, args, text) =>
    cline.task([
      cline.say('use_mcp_server', { serverName, toolName, arguments: JSON.stringify(args) }),
      cline.say('mcp_server_response', text),
      cline.say('api_req_started', {}),
    ]),
};

test.each(Object.entries(MCP_CALLS))("the IDE's tools are commands and edits under %s", async (name, store) => {
  const answer = '{"command_exit_code":2,"command_output":"no rule"}';
  const ran = await read(name, store('idea', 'execute_terminal_command', { command: 'make' }, answer));
  expect(ran.rows[0]).toMatchObject({ kind: 'command', text: 'make', exitCode: 2, output: 'no rule' });
  const wrote = await read(name, store('idea', 'create_new_file', { pathInProject: 'a', text: 'x\n' }, 'ok'));
  expect(wrote.rows[0]).toMatchObject({ kind: 'edit', path: 'a', status: 'completed', linesAdded: 1, text: null });
});

test.each(Object.entries(MCP_CALLS))(
  "the ACP adapter's tools are commands, edits and views under %s",
  async (name, store) => {
    const row = async (tool: string, args: s.Fields, text: string) =>
      (await read(name, store('acp', tool, args, text))).rows[0];
    expect(await row('Bash', { command: 'make' }, 'Exited with code 2.Final output:\n\nno rule')).toMatchObject({
      kind: 'command',
      text: 'make',
      status: 'failed',
      exitCode: 2,
      output: 'no rule',
    });
    expect(await row('Edit', { file_path: 'a', old_string: 'x', new_string: 'y' }, 'ok')).toMatchObject({
      kind: 'edit',
      path: 'a',
      status: 'completed',
      linesAdded: 1,
      linesRemoved: 1,
    });
    expect(await row('Read', { file_path: 'a' }, 'x')).toMatchObject({
      kind: 'file_view',
      path: 'a',
      text: null,
      output: null,
    });
  },
);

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
