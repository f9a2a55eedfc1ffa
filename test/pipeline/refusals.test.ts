import { describe, expect, it } from 'vitest';
import type { Item } from '../../pipeline/model.js';
import { refusalIn } from '../../pipeline/refusals.js';
import { SessionFold } from '../../pipeline/stages/fold.js';
import type { Action } from '../../sources/calls/action.js';
import { callItems } from '../../sources/calls/call-items.js';
import { createdFile } from '../../sources/calls/file-edit.js';

const DECLINED = "The user doesn't want to proceed with this tool use. The tool use was rejected.";
const SAID = `${DECLINED} To tell you how to proceed, the user said:\n`;
const RUN: Action = { type: 'run', tool: 'Bash', command: 'make deploy' };
const EDIT: Action = { type: 'edit', tool: 'Write', files: [createdFile('a.txt', 'a\n')] };

describe('the wording of a refusal', () => {
  it.each([
    [`${DECLINED} STOP what you are doing.`, null],
    [`${SAID}not today\nask first`, 'not today\nask first'],
    [`${SAID}use make\n\nNote: The user's next message may contain a correction.`, 'use make'],
    [`${SAID}The user wants to clarify these questions.\nStart by asking.`, null],
    [`${DECLINED} The user provided the following reason for the rejection:  too slow`, 'too slow'],
    ['Permission for this tool use was denied. The user said:\nthe other file', 'the other file'],
    ['The agent proposed a plan that was rejected by the user.\n\nLog what the user said: all of it', null],
    ['User refused permission to run tool', null],
    ['exec command rejected by user', null],
    ['exec_command failed for `ls`: CreateProcess { message: "Rejected(\\"rejected by user\\")" }', null],
    ['user rejected MCP tool call', null],
    ['The user rejected this tool call. User feedback: try staging', 'try staging'],
    ['The user rejected permission to use this specific tool call with the following feedback: no', 'no'],
    ['The user denied this operation.', null],
    ['The user declined this tool call', null],
    ['Denied by user', null],
    ['Human rejected execution of the given action.', null],
  ])('knows that the person declined: %j', (output, words) => {
    expect(refusalIn(output)).toEqual({ cause: 'declined', words });
  });

  it.each([
    '<tool_use_error>Sibling tool call errored</tool_use_error>',
    'Cancelled: parallel tool call Bash(ls) errored',
    'InputValidationError: Bash failed due to the following issue:',
    'Error: No such tool available: bash',
    'Hook PreToolUse:Bash denied this tool',
    'PreToolUse:Bash hook error: [./guard.sh]: the user said: never',
    'Permission to use Bash with command cd a\nrm b has been denied.',
    'Tool permission request failed: Error: Stream closed',
    'This Bash command contains multiple operations. The following part requires approval: ls',
    "mkdir in '/a' was blocked. For security, Claude Code may only create directories in '/b'.",
    'Command blocked by PreToolUse hook: no',
    'exec_command failed for `rm a`: CreateProcess { message: "Rejected(\\"`rm a` rejected: blocked by policy\\")" }',
    'failed to parse function arguments: missing field `cmd`',
    'Denied by preToolUse hook: no',
    'Command not executed. Its session is busy.',
    'Tool editor was blocked by a runtime hook',
    'Tool call editor was rejected before execution: no path',
    'Permission denied and could not request permission from user',
    'The user has specified a rule which prevents you from using this specific tool call.',
    'The bash tool was called with invalid arguments: command is missing',
    'Skipping tool due to user rejecting a previous tool.',
    'MCP error -32602: Input validation error: Invalid arguments for tool find',
  ])('knows that it never started: %j', (output) => {
    expect(refusalIn(output)).toEqual({ cause: 'barred', words: null });
  });

  it.each([
    '[Request interrupted by user for tool use]',
    'Wall time: 2.5 seconds\naborted by user',
    'compiling\nTool execution aborted',
    'compiling\n\n<bash_metadata>\nUser aborted the command\n</bash_metadata>',
  ])('knows that it was stopped: %j', (output) => {
    expect(refusalIn(output)?.cause).toBe('stopped');
  });

  it.each([
    'Permission denied',
    'bash: ./run.sh: Permission denied',
    'git@example.test: Permission denied (publickey).',
    "EACCES: permission denied, open 'a'",
    `grep found:\n${DECLINED}`,
    'String to replace not found in file.',
  ])('leaves a failure alone: %j', (output) => {
    expect(refusalIn(output)).toBeNull();
  });
});

describe('a refused step', () => {
  const told = (action: Action, output: string, exitCode: number | null = null): Item[] =>
    callItems(action, { ending: 'failed', output, exitCode });

  it.each<[string, Action]>([
    ['command', RUN],
    ['edit', EDIT],
    ['plan', { type: 'plan', tool: 'ExitPlanMode', text: '# Plan' }],
    ['question', { type: 'ask', tool: 'Ask', questions: [{ question: 'Which?' }] }],
    ['file_view', { type: 'read', tool: 'Read', path: 'a.txt' }],
    ['tool', { type: 'other', tool: 'WebFetch' }],
  ])('is a %s, and the words follow it', (kind, action) => {
    expect(told(action, `${SAID}later`)).toMatchObject([
      { kind, status: 'refused' },
      { kind: 'reply', text: 'later' },
    ]);
  });

  it('keeps the arguments of an edit that never started', () => {
    expect(told(EDIT, 'Sibling tool call errored')).toMatchObject([{ kind: 'tool', status: 'refused' }]);
  });

  it('did run if it has an exit code or succeeded', () => {
    expect(told(RUN, `${SAID}later`, 1)).toMatchObject([{ status: 'failed' }]);
    expect(told(RUN, '[Request interrupted by user]\nok', 137)).toMatchObject([{ status: 'cancelled', exitCode: 137 }]);
    expect(callItems(RUN, { ending: 'done', output: `${SAID}later` })).toMatchObject([{ status: 'completed' }]);
  });

  it("gives the words once for calls that waited together, and in the person's name", () => {
    const refused = told(RUN, `${SAID}no`);
    const steps: Item[][] = [refused, [{ kind: 'usage' }], refused, [{ kind: 'thought', text: 'Again.' }], refused];
    const fold = new SessionFold('claude:a');
    const updates = steps.map((items, ordinal) => ({ step: `${ordinal}`, items, ordinal, subagent: 'scout' }));
    fold.add({ sessionId: 'claude:a', updates });
    const { entries } = fold.finish({ id: 'unit', readerVersion: 1 });
    expect(entries.map(({ kind, subagent }) => `${kind} ${subagent}`)).toEqual([
      'command scout',
      'reply null',
      'usage scout',
      'command scout',
      'thought scout',
      'command scout',
      'reply null',
    ]);
  });
});
