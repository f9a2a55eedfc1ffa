import type { Item } from '../../pipeline/model.js';
import { questionItem, replyItem, todoPlan } from '../decoders/dialogue.js';
import { contentText, inputText } from '../decoders/tool-calls.js';
import { type Fields, fieldsOf, idOf, isFields, joined, listOf, nonBlankOf, textOf } from '../io/fields.js';
import { parseRecord } from '../io/json-record.js';
import { appliedPatchItems, type Patch, patchInCommand, resolved } from './edits.js';
import { commandLine, shellOutput } from './shell.js';

/** A tool call as the model made it. */
export type Call =
  | { readonly type: 'command'; readonly line: string | null }
  | { readonly type: 'patch'; readonly patch: Patch }
  /** A poll of a running command, or input for it. */
  | { readonly type: 'stdin'; readonly processId: string | null; readonly chars: string | null }
  /** JavaScript that calls other tools, or a wait for such a script. */
  | { readonly type: 'script'; readonly tool: string; readonly source: string | null }
  | { readonly type: 'plan' | 'questions' | 'other'; readonly tool: string; readonly input: unknown };

const SHELL_TOOLS = ['exec_command', 'shell', 'shell_command', 'container.exec', 'local_shell_call'];
/** What one agent tells another is encrypted in newer versions. */
const CIPHERTEXT = /^[\w+/=-]{64,}$/;

/** `cwd` is the folder of the current turn. */
export function callOf(payload: Fields, cwd: string | null): Call {
  const tool = toolName(payload);
  const logged = payload.arguments ?? payload.input ?? payload.action;
  const parsed = typeof payload.arguments === 'string' ? parseRecord(payload.arguments) : logged;
  const args = fieldsOf(parsed);
  if (SHELL_TOOLS.includes(tool) && isFields(parsed)) return shellCall(args, cwd);
  if (tool === 'apply_patch')
    return { type: 'patch', patch: { text: textOf(args.input ?? logged) ?? '', folder: cwd } };
  if (tool === 'write_stdin') return { type: 'stdin', processId: idOf(args.session_id), chars: nonBlankOf(args.chars) };
  if (tool === 'exec' || (tool === 'wait' && 'cell_id' in args))
    return { type: 'script', tool, source: textOf(payload.input) };
  if (tool === 'update_plan' && Array.isArray(args.plan)) return { type: 'plan', tool, input: args };
  if (tool === 'request_user_input' && Array.isArray(args.questions)) return { type: 'questions', tool, input: args };
  const { message, ...readable } = args;
  if (CIPHERTEXT.test(textOf(message) ?? '')) return { type: 'other', tool, input: readable };
  return { type: 'other', tool, input: isFields(parsed) ? args : logged };
}

function shellCall({ cmd, command, workdir }: Fields, cwd: string | null): Call {
  const folder = nonBlankOf(workdir) === null ? cwd : resolved(String(workdir), cwd);
  const [program, text] = listOf(command);
  if (program === 'apply_patch') return { type: 'patch', patch: { text: textOf(text) ?? '', folder } };
  const line = commandLine(cmd ?? command);
  const patch = patchInCommand(line ?? '', folder);
  return patch ? { type: 'patch', patch } : { type: 'command', line };
}

function toolName({ type, name, namespace }: Fields): string {
  const tool = nonBlankOf(name) ?? textOf(type) ?? '';
  const server = textOf(namespace);
  return server?.startsWith('mcp__') ? `${server.replace(/__$/, '')}__${tool.replace(/^__/, '')}` : tool;
}

/** A call that has no output yet. Scripts and polls show nothing, since most never become an entry. */
export function startedItems(call: Call): Item[] {
  switch (call.type) {
    case 'command':
      return [{ kind: 'command', text: call.line, status: 'running' }];
    case 'patch':
      return [{ kind: 'tool', tool: 'apply_patch', text: call.patch.text, status: 'running' }];
    case 'plan': {
      const { plan, explanation } = fieldsOf(call.input);
      return [{ kind: 'plan', text: joined(explanation, todoPlan(plan).text) }];
    }
    case 'questions':
      return questionsOf(call.input).map(({ question, options }) => questionItem(question, options, 'running'));
    case 'other':
      return [{ kind: 'tool', tool: call.tool, text: inputText(call.input), status: 'running' }];
    default:
      return [];
  }
}

export function patchOutcome(patch: Patch, text: string): Item[] {
  const { output, exitCode } = shellOutput(text);
  const applied = exitCode === null ? output.startsWith('Success') : exitCode === 0;
  const edits = applied ? appliedPatchItems(patch) : [];
  if (edits.length > 0) return edits;
  return [{ kind: 'tool', tool: 'apply_patch', text: patch.text, output, status: applied ? 'completed' : 'failed' }];
}

/** The questions, and after them the person's replies. */
export function answeredItems(input: unknown, output: string): Item[] {
  const { answers } = fieldsOf(parseRecord(output));
  const questions = questionsOf(input);
  return [
    ...questions.map(({ question, options }) => questionItem(question, options, answers ? 'completed' : 'failed')),
    ...questions.map(({ id, question }) => replyItem(question, fieldsOf(fieldsOf(answers)[idOf(id) ?? '']).answers)),
  ];
}

function questionsOf(input: unknown): Fields[] {
  return listOf(fieldsOf(input).questions).map(fieldsOf);
}

/** An MCP call, from its `McpToolCall` item or its `mcp_tool_call_end` event. */
export function mcpItem(record: Fields): Item {
  const { server, tool, arguments: input } = isFields(record.invocation) ? record.invocation : record;
  const outcome = fieldsOf(record.result);
  const result = fieldsOf(outcome.Ok ?? outcome);
  const error = nonBlankOf(outcome.Err) ?? nonBlankOf(fieldsOf(record.error).message);
  const failed = error !== null || result.isError === true || record.status === 'failed';
  return {
    kind: 'tool',
    tool: `mcp__${textOf(server) ?? ''}__${textOf(tool) ?? ''}`,
    text: inputText(input),
    output: error ?? contentText(result.content) ?? inputText(result.structuredContent),
    status: failed ? 'failed' : 'completed',
  };
}
