import type { Item } from '../../pipeline/model.js';
import { refusalIn } from '../../pipeline/refusals.js';
import type { Action, ActionResult, Run } from '../calls/action.js';
import { callItems } from '../calls/call-items.js';
import { contentText, inputText } from '../decoders/content-text.js';
import { type Fields, fieldsOf, idOf, isFields, listOf, nonBlankOf, textOf } from '../io/fields.js';
import { parseRecord } from '../io/json-record.js';
import { agentResult } from './agent-tools.js';
import { PATCH_TOOL, patchAction, patchInCommand, resolved } from './edits.js';
import { commandLine, shellOutput } from './shell.js';

/** A tool call as the model made it. */
export type ModelsCall =
  | Exclude<Action, Run>
  | (Run & { readonly folder: string | null })
  /** A poll of a running command, or input for it. */
  | { readonly type: 'stdin'; readonly processId: string | null; readonly chars: string | null }
  /** JavaScript that calls other tools, or a wait for such a script. */
  | { readonly type: 'script'; readonly tool: string; readonly source: string | null };

const SHELL_TOOLS = ['exec_command', 'shell', 'shell_command', 'container.exec', 'local_shell_call'];
/** What stands before the answer of an MCP server. */
const TIMING = /^Wall time: [^\n]*\nOutput:\n?/;
/** All that a connected app says in words. Its answer is in the structured part. */
const APP_RECEIPT = 'Action completed.';
/** What one agent tells another is encrypted in newer versions. */
const CIPHERTEXT = /^[\w+/=-]{64,}$/;

/** `cwd` is the folder of the current turn. */
export function callOf(payload: Fields, cwd: string | null): ModelsCall {
  const tool = toolName(payload);
  const logged = payload.arguments ?? payload.input ?? payload.action;
  const parsed = typeof payload.arguments === 'string' ? parseRecord(payload.arguments) : logged;
  const args = fieldsOf(parsed);
  if (SHELL_TOOLS.includes(tool) && isFields(parsed)) return shellCall(args, cwd);
  if (tool === PATCH_TOOL) return patchAction(textOf(args.input ?? logged) ?? '', cwd);
  if (tool === 'write_stdin') return { type: 'stdin', processId: idOf(args.session_id), chars: nonBlankOf(args.chars) };
  if (tool === 'exec' || (tool === 'wait' && 'cell_id' in args))
    return { type: 'script', tool, source: textOf(payload.input) };
  if (tool === 'update_plan' && Array.isArray(args.plan))
    return { type: 'plan', text: args.explanation, todos: args.plan };
  if (tool === 'request_user_input' && Array.isArray(args.questions))
    return { type: 'ask', questions: args.questions.map(fieldsOf) };
  const { message, ...readable } = args;
  if (CIPHERTEXT.test(textOf(message) ?? '')) return { type: 'other', tool, input: readable };
  return { type: 'other', tool, input: isFields(parsed) ? args : logged };
}

function shellCall({ cmd, command, workdir }: Fields, cwd: string | null): ModelsCall {
  const folder = nonBlankOf(workdir) === null ? cwd : resolved(String(workdir), cwd);
  const [program, text] = listOf(command);
  if (program === PATCH_TOOL) return patchAction(textOf(text) ?? '', folder);
  const line = commandLine(cmd ?? command);
  return patchInCommand(line ?? '', folder) ?? { type: 'run', command: line, folder };
}

function toolName({ type, name, namespace }: Fields): string {
  const tool = nonBlankOf(name) ?? textOf(type) ?? '';
  const server = textOf(namespace);
  return server?.startsWith('mcp__') ? `${server.replace(/__$/, '')}__${tool.replace(/^__/, '')}` : tool;
}

/** What the output of any call but a command says of it. */
export function resultIn(text: string, action: Action): ActionResult {
  // An output has no mark of failure, but Codex says so when it did not carry a call out.
  if (text === 'aborted') return { ending: 'cancelled', output: text };
  if (refusalIn(text)) return { ending: 'failed', output: text };
  if (action.type === 'edit') {
    const { output, exitCode } = shellOutput(text);
    const applied = exitCode === null ? output.startsWith('Success') : exitCode === 0;
    return { ending: applied ? 'done' : 'failed', output };
  }
  if (action.type !== 'ask')
    return agentResult(action.tool, text) ?? { ending: 'done', output: text.replace(TIMING, '') || null };
  const { answers } = fieldsOf(parseRecord(text));
  const replies = action.questions.map(({ id, question }: Fields) => ({
    question,
    answer: fieldsOf(fieldsOf(answers)[idOf(id) ?? '']).answers,
  }));
  return { ending: answers ? 'done' : 'failed', replies };
}

/** An MCP call, from its `McpToolCall` item or its `mcp_tool_call_end` event. */
export function mcpItems(record: Fields): Item[] {
  const { server, tool, arguments: input } = isFields(record.invocation) ? record.invocation : record;
  const outcome = fieldsOf(record.result);
  const result = fieldsOf(outcome.Ok ?? outcome);
  const error = nonBlankOf(outcome.Err) ?? nonBlankOf(fieldsOf(record.error).message);
  const failed = error !== null || result.isError === true || record.status === 'failed';
  const said = contentText(result.content);
  const output = error ?? (said === APP_RECEIPT ? null : said) ?? inputText(result.structuredContent) ?? said;
  const name = `mcp__${textOf(server) ?? ''}__${textOf(tool) ?? ''}`;
  return callItems({ type: 'other', tool: name, input }, { ending: failed ? 'failed' : 'done', output });
}
