import type { Item } from '../../../pipeline/model.js';
import { unifiedDiff } from '../../../pipeline/text/unified-diff.js';
import { patchItems } from '../../decoders/patch.js';
import { createdFile, inputText, lineRange, replacedPassage } from '../../decoders/tool-calls.js';
import { type Fields, integerOf, nonBlankOf, textOf } from '../../io/fields.js';
import type { Outcome } from './outcomes.js';

/** A command or tool call of a task, with what later entries and the model's history add to it. */
export interface Action {
  readonly name: 'command' | 'tool' | 'use_mcp_server';
  /** The entry's JSON, or `{command}`. */
  readonly input: Fields;
  readonly output: string[];
  outcome: Outcome | undefined;
  /** Whether the task went on after it, so that it is no longer waiting or running. */
  passed: boolean;
  /** It waited for approval, or was still being written. */
  readonly tentative: boolean;
}

const SEARCH = /^(?:-{3,}|<{3,}) SEARCH>?\r?\n/m;
const DIVIDER = /^={3,}\r?\n/m;
const REPLACE = /^(?:\+{3,}|>{3,}) REPLACE/m;

export function actionItems({ name, input, output: lines, outcome, passed, tentative }: Action): Item[] {
  const isOpen = !outcome && !passed && (tentative || name !== 'tool');
  const status = outcome?.refusal ? 'failed' : isOpen ? 'running' : 'completed';
  const output = lines.join('\n') || (outcome?.refusal ?? null);
  if (name === 'use_mcp_server') {
    const tool = `${textOf(input.serverName) ?? ''}__${textOf(input.toolName) ?? 'resource'}`;
    return [{ kind: 'tool', tool, text: inputText(input.arguments ?? input.uri), output, status }];
  }
  if (name === 'command') {
    const text = textOf(input.command);
    const exitCode = outcome?.exitCode ?? null;
    if (outcome?.refusal) return [{ kind: 'tool', tool: 'execute_command', text, output, status }];
    return [{ kind: 'command', text, output, exitCode, status: exitCode ? 'failed' : status }];
  }
  const items = status === 'completed' ? fileItems(input) : [];
  if (items.length > 0) return items;
  const { tool, content, operationIsLocatedInWorkspace: _, ...rest } = input;
  return [{ kind: 'tool', tool: textOf(tool), text: inputText(rest), output: output ?? nonBlankOf(content), status }];
}

function fileItems(input: Fields): Item[] {
  const content = textOf(input.diff) ?? textOf(input.content) ?? '';
  if (input.tool === 'summarizeTask') return [{ kind: 'compaction', status: 'completed', text: nonBlankOf(content) }];
  const path = nonBlankOf(input.path);
  if (path === null) return [];
  switch (input.tool) {
    case 'readFile': {
      const summary = lineRange(integerOf(input.readLineStart), integerOf(input.readLineEnd));
      return [{ kind: 'file_view', path, status: 'completed', summary }];
    }
    case 'newFileCreated':
      return content.startsWith('*** ') ? editItems(path, content) : [createdFile(path, content, 'completed')];
    case 'editedExistingFile':
      return editItems(path, content);
    case 'fileDeleted':
      return [{ kind: 'edit', tool: 'delete', path, status: 'completed' }];
    default:
      return [];
  }
}

/** `content` is a patch, blocks of old and new text, or the whole new file. What that replaced is not logged. */
function editItems(path: string, content: string): Item[] {
  if (/^\*\*\* (?:Begin Patch|\w+ File: )/m.test(content) && !SEARCH.test(content)) {
    const edits = patchItems(content.replace(/(?<!\n)$/, '\n'), 'completed');
    // A patch of several files has an entry for each.
    const own = edits.filter((edit) => edit.path === path);
    if (edits.length > 0) return own.length > 0 ? own : edits;
  }
  const blocks = content.split(SEARCH).slice(1);
  if (blocks.length === 0) return [replacedPassage(path, '', content, 'completed')];
  const hunks = blocks.map((block) => {
    const [before = '', ...after] = (block.split(REPLACE)[0] ?? '').split(DIVIDER);
    return unifiedDiff(before, after.join('=======\n')).diff;
  });
  return [{ kind: 'edit', tool: 'modify', path, status: 'completed', diff: hunks.join(''), diffFit: 'loose' }];
}
