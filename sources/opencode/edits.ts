import type { Item } from '../../pipeline/model.js';
import { hunksOf, patchItems, renameFields } from '../decoders/patch.js';
import { createdFile, replacedPassage } from '../decoders/tool-calls.js';
import { type Fields, fieldsOf, listOf, nonBlankOf, textOf } from '../io/fields.js';
import type { ToolCall } from './tools.js';

const DONE = 'completed';
const ACTIONS: ReadonlyMap<unknown, string> = new Map([
  ['add', 'create'],
  ['added', 'create'],
  ['delete', 'delete'],
  ['deleted', 'delete'],
]);
const LINE_AT_MARGIN = /^[-+ ]\S/m;

export function pathIn(input: Fields): string | null {
  return nonBlankOf(input.filePath) ?? nonBlankOf(input.path);
}

/** The edits of a call that completed. None if it is not of a tool that edits. */
export function editItems({ name, input: given, metadata, texts }: ToolCall): Item[] {
  const input = fieldsOf(given);
  const files = listOf(metadata.files).map(fieldsOf);
  if (name === 'apply_patch' || name === 'patch') {
    const logged = files.flatMap(patchedFile);
    return logged.length > 0 ? logged : patchItems(textOf(input.patchText) ?? '', DONE);
  }
  const path = pathIn(input);
  if (path === null) return [];
  if (name === 'multiedit') {
    const results = listOf(metadata.results).map(fieldsOf);
    return listOf(input.edits).map((edit, index) => replacement(path, fieldsOf(edit), results[index] ?? {}));
  }
  if (name === 'edit') return [replacement(path, input, metadata)];
  if (name !== 'write') return [];

  const isNew = metadata.exists === false || /^Created/.test(texts[0] ?? '');
  const content = textOf(input.content) ?? '';
  if (isNew) return [createdFile(path, content, DONE)];
  // Only Kilo records what a write replaced.
  return [loggedEdit(path, metadata) ?? replacedPassage(path, '', content, DONE)];
}

function replacement(path: string, { oldString, newString }: Fields, metadata: Fields): Item {
  const [before, after] = [textOf(oldString) ?? '', textOf(newString) ?? ''];
  const edit = loggedEdit(path, metadata) ?? replacedPassage(path, before, after, DONE);
  // An empty passage asks for the whole file to be written.
  const isNew = oldString === '' && !edit.change?.before && !/^[- ]/m.test(edit.diff ?? '');
  return isNew ? createdFile(path, after, DONE) : edit;
}

function loggedEdit(path: string, { diff, filediff, files }: Fields): Item | null {
  const whole = textOf(fieldsOf(listOf(files)[0]).patch);
  // An `edit` of 2.x is the only diff that keeps its indentation.
  const change = whole === null ? changeIn({ diff, ...fieldsOf(filediff) }) : hunksIn(whole, true);
  return change && { kind: 'edit', tool: 'modify', path, status: DONE, ...change };
}

function patchedFile(file: Fields): Item[] {
  const path = nonBlankOf(file.filePath) ?? nonBlankOf(file.file);
  if (path === null) return [];
  const movedTo = nonBlankOf(file.movePath);
  const renamed = movedTo && renameFields(path, movedTo);
  const tool = ACTIONS.get(file.type ?? file.status) ?? 'modify';
  return [{ kind: 'edit', tool, path, status: DONE, ...changeIn(file), ...renamed }];
}

/** Early versions logged both sides of the file, and later ones only a diff. */
function changeIn({ before, after, patch, diff }: Fields): Partial<Item> | null {
  if (typeof before === 'string' && typeof after === 'string') {
    return { change: { before, after, binary: false, restated: false } };
  }
  const text = nonBlankOf(patch) ?? nonBlankOf(diff);
  return text === null ? null : hunksIn(text, false);
}

/** The program removes the indentation that all lines of a diff share. A line at the margin proves that there was none. */
function hunksIn(text: string, keepsIndentation: boolean): Partial<Item> {
  const diff = hunksOf(text);
  const fits = (keepsIndentation || LINE_AT_MARGIN.test(diff)) && !diff.includes('\r');
  return { diff, diffFit: fits ? 'exact' : 'loose' };
}
