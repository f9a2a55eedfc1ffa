import type { Item } from '../../pipeline/model.js';
import { isAbsolute } from '../../pipeline/paths/logged-paths.js';
import { type Edit, statedEnding } from '../calls/action.js';
import { callItems } from '../calls/call-items.js';
import { createdFile, type FileEdit, movedTo, patchedFile, wholeFile } from '../calls/file-edit.js';
import { hunksOf, patchEdits } from '../calls/patch.js';
import { type Fields, fieldsOf, joined, nonBlankOf, textOf } from '../io/fields.js';

export const PATCH_TOOL = 'apply_patch';
/** Codex takes such a command line for a call of its patch tool, and starts no shell. */
const PATCH_COMMAND = /^\s*(?:cd\s+(\S+)\s*&&\s*)?apply_?patch\s[^\n]*?\n?(?=\*\*\* Begin Patch)/;

/** A path that may be relative to a working folder. That folder need not be the project's. */
export function resolved(path: string, folder: string | null): string {
  return folder === null || isAbsolute(path) ? path : `${folder}/${path}`;
}

/** The edits of a `FileChange` item or a `patch_apply_end` event. */
export function fileChangeItems({ changes, status, success, stdout, stderr }: Fields): Item[] {
  const files = Object.entries(fieldsOf(changes)).sort(([a], [b]) => byPath(a, b));
  const edits = files.map(([path, change]) => editIn(path, fieldsOf(change)));
  const stated = statedEnding(status ?? 'completed').ending;
  const ending = stated === 'refused' || (stated === 'done' && success !== false) ? stated : 'failed';
  const input = joined(...files.map(([path]) => path));
  return callItems({ type: 'edit', tool: PATCH_TOOL, input, files: edits }, { ending, output: joined(stdout, stderr) });
}

function editIn(path: string, change: Fields): FileEdit {
  const content = textOf(change.content);
  if (change.type === 'add') return createdFile(path, content ?? '');
  if (change.type === 'delete')
    return content === null ? { tool: 'delete', path } : wholeFile(path, content, '', 'delete');
  return movedTo(nonBlankOf(change.move_path), patchedFile(path, hunksOf(textOf(change.unified_diff) ?? ''), 'exact'));
}

/** A patch as the model wrote it, for logs that do not list its changes. Its paths start from `folder`. */
export function patchAction(text: string, folder: string | null): Edit {
  const files = patchEdits(text).map((edit) => ({ ...edit, path: resolved(edit.path, folder) }));
  return { type: 'edit', tool: PATCH_TOOL, input: text, files: files.sort((a, b) => byPath(a.path, b.path)) };
}

export function patchInCommand(line: string, folder: string | null): Edit | null {
  const match = PATCH_COMMAND.exec(line);
  if (!match) return null;
  const [call, subfolder] = match;
  return patchAction(line.slice(call.length), subfolder ? resolved(subfolder, folder) : folder);
}

/** An entry is known by its place in the list, and Codex writes the files in no fixed order. */
function byPath(a: string, b: string): number {
  return a < b ? -1 : 1;
}
