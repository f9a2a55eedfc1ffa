import { createdFile, type FileEdit, movedTo, patchedFile, replacedPassage, wholeFile } from '../calls/file-edit.js';
import { hunksOf, patchEdits } from '../calls/patch.js';
import { type Fields, fieldsOf, listOf, nonBlankOf, textOf } from '../io/fields.js';

const ACTIONS: ReadonlyMap<unknown, FileEdit['tool']> = new Map([
  ['add', 'create'],
  ['added', 'create'],
  ['delete', 'delete'],
  ['deleted', 'delete'],
]);
const LINE_AT_MARGIN = /^[-+ ]\S/m;

export function pathIn(input: Fields): string | null {
  return nonBlankOf(input.filePath) ?? nonBlankOf(input.path);
}

/** What a call does to files, given what it told the model. Nothing if it is not of a tool that edits. */
export function fileEdits(name: string | null, input: Fields, metadata: Fields, told = ''): FileEdit[] {
  const files = listOf(metadata.files).map(fieldsOf);
  if (name === 'apply_patch' || name === 'patch') {
    const logged = files.flatMap(listedEdit);
    return logged.length > 0 ? logged : patchEdits(textOf(input.patchText) ?? '');
  }
  const path = pathIn(input);
  if (path === null) return [];
  if (name === 'multiedit') {
    const results = listOf(metadata.results).map(fieldsOf);
    return listOf(input.edits).map((edit, index) => replacement(path, fieldsOf(edit), results[index] ?? {}));
  }
  if (name === 'edit') return [replacement(path, input, metadata)];
  if (name !== 'write') return [];

  const isNew = metadata.exists === false || /^Created/.test(told);
  const content = textOf(input.content) ?? '';
  if (isNew) return [createdFile(path, content)];
  // Only Kilo records what a write replaced.
  return [loggedEdit(path, metadata) ?? replacedPassage(path, '', content)];
}

function replacement(path: string, { oldString, newString }: Fields, metadata: Fields): FileEdit {
  const [before, after] = [textOf(oldString) ?? '', textOf(newString) ?? ''];
  const edit = loggedEdit(path, metadata) ?? replacedPassage(path, before, after);
  // An empty passage asks for the whole file to be written.
  const isNew = oldString === '' && !edit.change?.before && !/^[- ]/m.test(edit.diff ?? '');
  return isNew ? createdFile(path, after) : edit;
}

function loggedEdit(path: string, { diff, filediff, files }: Fields): FileEdit | null {
  const whole = textOf(fieldsOf(listOf(files)[0]).patch);
  // An `edit` of 2.x is the only diff that keeps its indentation.
  return whole === null ? changeIn(path, { diff, ...fieldsOf(filediff) }) : hunksIn(path, whole, true);
}

function listedEdit(file: Fields): FileEdit[] {
  const path = nonBlankOf(file.filePath) ?? nonBlankOf(file.file);
  if (path === null) return [];
  const tool = ACTIONS.get(file.type ?? file.status) ?? 'modify';
  return [movedTo(nonBlankOf(file.movePath), { ...changeIn(path, file), tool, path })];
}

/** Early versions logged both sides of the file, and later ones only a diff. */
function changeIn(path: string, { before, after, patch, diff }: Fields): FileEdit | null {
  if (typeof before === 'string' && typeof after === 'string') return wholeFile(path, before, after);
  const text = nonBlankOf(patch) ?? nonBlankOf(diff);
  return text === null ? null : hunksIn(path, text, false);
}

/** The program removes the indentation that all lines of a diff share. A line at the margin proves that there was none. */
function hunksIn(path: string, text: string, keepsIndentation: boolean): FileEdit {
  const diff = hunksOf(text);
  const fits = (keepsIndentation || LINE_AT_MARGIN.test(diff)) && !diff.includes('\r');
  return patchedFile(path, diff, fits ? 'exact' : 'loose');
}
