import type { Item } from '../../pipeline/model.js';
import { isAbsolute } from '../../pipeline/paths/logged-paths.js';
import { hunksOf, patchItems, renameFields } from '../decoders/patch.js';
import { createdFile } from '../decoders/tool-calls.js';
import { type Fields, fieldsOf, joined, nonBlankOf, textOf } from '../io/fields.js';

/** Codex takes such a command line for a call of its patch tool, and starts no shell. */
const PATCH_COMMAND = /^\s*(?:cd\s+(\S+)\s*&&\s*)?apply_?patch\s[^\n]*?\n?(?=\*\*\* Begin Patch)/;

/** A path that may be relative to a working folder. That folder need not be the project's. */
export function resolved(path: string, folder: string | null): string {
  return folder === null || isAbsolute(path) ? path : `${folder}/${path}`;
}

/** The edits of a `FileChange` item or a `patch_apply_end` event. */
export function fileChangeItems({ changes, status, success, stdout, stderr }: Fields): Item[] {
  // Sorted, because an entry is known by its place in the list, and Codex writes the files in no fixed order.
  const files = Object.entries(fieldsOf(changes)).sort(([a], [b]) => (a < b ? -1 : 1));
  if (success !== false && (status ?? 'completed') === 'completed') {
    return files.map(([path, change]) => editItem(path, fieldsOf(change)));
  }
  const text = joined(...files.map(([path]) => path));
  return [{ kind: 'tool', tool: 'apply_patch', status: 'failed', text, output: joined(stdout, stderr) }];
}

function editItem(path: string, change: Fields): Item {
  const content = textOf(change.content);
  if (change.type === 'add') return createdFile(path, content ?? '', 'completed');
  const edit = { kind: 'edit', path, status: 'completed' } as const;
  if (change.type === 'delete') {
    const sides = content === null ? null : { before: content, after: '', binary: false, restated: false };
    return { ...edit, tool: 'delete', change: sides };
  }
  const movedTo = nonBlankOf(change.move_path);
  const renamed = movedTo && renameFields(path, movedTo);
  return { ...edit, tool: 'modify', diff: hunksOf(textOf(change.unified_diff) ?? ''), diffFit: 'exact', ...renamed };
}

/** A patch as the model wrote it, and the folder that its paths start from. */
export interface Patch {
  readonly text: string;
  readonly folder: string | null;
}

export function patchInCommand(line: string, folder: string | null): Patch | null {
  const match = PATCH_COMMAND.exec(line);
  if (!match) return null;
  const [call, subfolder] = match;
  return { text: line.slice(call.length), folder: subfolder ? resolved(subfolder, folder) : folder };
}

/** The edits of a patch that was applied, for logs that do not list its changes. */
export function appliedPatchItems({ text, folder }: Patch): Item[] {
  return patchItems(text, 'completed')
    .map((item) => ({ ...item, path: resolved(item.path ?? '', folder) }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}
