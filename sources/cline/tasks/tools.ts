import type { Item } from '../../../pipeline/model.js';
import { unifiedDiff } from '../../../pipeline/text/unified-diff.js';
import type { Action } from '../../calls/action.js';
import { callItems } from '../../calls/call-items.js';
import { createdFile, type FileEdit, patchedFile, replacedPassage } from '../../calls/file-edit.js';
import { patchEdits } from '../../calls/patch.js';
import { type Fields, integerOf, nonBlankOf, textOf } from '../../io/fields.js';
import type { ToldResult } from './outcomes.js';

/** A command or tool call of a task, with what later entries and the model's history add to it. */
export interface TaskCall {
  readonly name: 'command' | 'tool' | 'use_mcp_server';
  /** The entry's JSON, or `{command}`. */
  readonly input: Fields;
  readonly output: string[];
  outcome: ToldResult | undefined;
  /** Whether the task went on after it, so that it is no longer waiting or running. */
  passed: boolean;
  /** It waited for approval, or was still being written. */
  readonly tentative: boolean;
}

const SEARCH = /^(?:-{3,}|<{3,}) SEARCH>?\r?\n/m;
const DIVIDER = /^={3,}\r?\n/m;
const REPLACE = /^(?:\+{3,}|>{3,}) REPLACE/m;

export function taskCallItems(call: TaskCall): Item[] {
  const { name, input, outcome, passed, tentative } = call;
  const isOpen = !passed && (tentative || name !== 'tool');
  const { ending, reason = null, exitCode = null } = outcome ?? { ending: isOpen ? 'running' : 'done' };
  const content = textOf(input.diff) ?? textOf(input.content) ?? '';
  if (input.tool === 'summarizeTask' && ending === 'done')
    return [{ kind: 'compaction', status: 'completed', text: nonBlankOf(content) }];
  const output = call.output.join('\n') || (reason ?? (name === 'tool' ? nonBlankOf(input.content) : null));
  // Without a code, the model was only told that the command was sent to the terminal, or is still going.
  const isUntold = name === 'command' && ending === 'done' && exitCode === null;
  return callItems(actionOf(call, content), { ending: isUntold ? 'unstated' : ending, output, exitCode });
}

function actionOf({ name, input }: TaskCall, content: string): Action {
  if (name === 'command') return { type: 'run', command: textOf(input.command) };
  if (name === 'use_mcp_server') {
    const tool = `${textOf(input.serverName) ?? ''}__${textOf(input.toolName) ?? 'resource'}`;
    return { type: 'other', tool, input: input.arguments ?? input.uri };
  }
  const { tool, content: _, operationIsLocatedInWorkspace: __, ...args } = input;
  const called = { tool: textOf(tool), input: args };
  const path = nonBlankOf(input.path);
  const lines = { firstLine: integerOf(input.readLineStart), lastLine: integerOf(input.readLineEnd) };
  if (tool === 'readFile') return { type: 'read', path, ...lines, ...called };
  const files = path === null ? [] : fileEdits(tool, path, content);
  return files.length > 0 ? { type: 'edit', files, ...called } : { type: 'other', ...called };
}

function fileEdits(tool: unknown, path: string, content: string): FileEdit[] {
  if (tool === 'fileDeleted') return [{ tool: 'delete', path }];
  if (tool === 'newFileCreated' && !content.startsWith('*** ')) return [createdFile(path, content)];
  return tool === 'newFileCreated' || tool === 'editedExistingFile' ? editsIn(path, content) : [];
}

/** `content` is a patch, blocks of old and new text, or the whole new file. What that replaced is not logged. */
function editsIn(path: string, content: string): FileEdit[] {
  if (/^\*\*\* (?:Begin Patch|\w+ File: )/m.test(content) && !SEARCH.test(content)) {
    const edits = patchEdits(content.replace(/(?<!\n)$/, '\n'));
    // A patch of several files has an entry for each.
    const own = edits.filter((edit) => edit.path === path);
    if (edits.length > 0) return own.length > 0 ? own : edits;
  }
  const blocks = content.split(SEARCH).slice(1);
  if (blocks.length === 0) return [replacedPassage(path, '', content)];
  const hunks = blocks.map((block) => {
    const [before = '', ...after] = (block.split(REPLACE)[0] ?? '').split(DIVIDER);
    return unifiedDiff(before, after.join('=======\n')).diff;
  });
  return [patchedFile(path, hunks.join(''), 'loose')];
}
