import { diffRows, fileLines, hunkHeader, type LineRange, sideOf } from '../../pipeline/text/hunks.js';
import { createdFile, type FileEdit, patchedFile, replacedPassage, wholeFile } from '../calls/file-edit.js';
import { type Fields, fieldsOf, integerOf, listOf, nonBlankOf, textOf } from '../io/fields.js';

interface Replacement {
  readonly before: string;
  readonly after: string;
  readonly everywhere: boolean;
}

/** A row of a hunk whose line is indented. */
const SHOWS_SPACES = /\n. {2}/;
const SHOWS_TABS = /\n.\t/;

/** What an `Edit`, `MultiEdit`, `Write` or `NotebookEdit` does. `text` and `details` are those of its result. */
export function fileEdits(input: Fields, text: string | null, details: Fields): FileEdit[] {
  const path = nonBlankOf(input.file_path) ?? nonBlankOf(input.notebook_path);
  if (path === null) return [];
  const replacements = replacementsOf(input, details);
  const written = replacements[0]?.after ?? '';
  const isWrite = input.content !== undefined;
  // Replacing nothing is how `Edit` makes a file. It refuses that for a file with content.
  const isNew = isWrite ? details.type === 'create' || text?.startsWith('File created') : input.old_string === '';
  if (isNew) return [createdFile(path, written)];
  const original = isWrite ? originalIn(details) : null;
  if (original !== null) return [wholeFile(path, original, written)];

  const hunks = listOf(details.structuredPatch).map(hunkOf);
  if (hunks.length > 0) return [patched(path, hunks, replacements, details)];
  return replacements.map(({ before, after }) => replacedPassage(path, before, after));
}

function originalIn(details: Fields): string | null {
  return textOf(details.originalFile) ?? textOf(details.originalFileContents);
}

/** The result's text is preferred to the call's, since the person can amend an edit before accepting it. */
function replacementsOf(input: Fields, details: Fields): Replacement[] {
  const edits = Array.isArray(input.edits) ? input.edits.map(fieldsOf) : [input];
  return edits.map((edit) => ({
    before: textOf(details.oldString ?? edit.old_string) ?? '',
    after: textOf(details.newString ?? details.content ?? edit.new_string ?? edit.content ?? edit.new_source) ?? '',
    everywhere: edit.replace_all === true,
  }));
}

/** One of the hunks of a `structuredPatch`, as text. */
function hunkOf(value: unknown): string {
  const { oldStart, oldLines, newStart, newLines, lines } = fieldsOf(value);
  const range = (start: unknown, count: unknown): LineRange => ({
    at: Math.max(0, (integerOf(start) ?? 1) - 1),
    count: integerOf(count) ?? 0,
  });
  const rows = listOf(lines).map((line) => textOf(line) || ' ');
  return `${hunkHeader(range(oldStart, oldLines), range(newStart, newLines))}\n${rows.join('\n')}\n`;
}

/**
 * The logged hunks are made for display, and can show each tab at the start of a line as two spaces. They would not
 * apply to such a file, so the edit is then redone on the original, where the log has that.
 */
function patched(
  path: string,
  hunks: readonly string[],
  replacements: readonly Replacement[],
  details: Fields,
): FileEdit {
  const diff = hunks.join('');
  const logged = (exact: boolean): FileEdit => patchedFile(path, diff, exact ? 'exact' : 'loose');
  if (!SHOWS_SPACES.test(diff) || SHOWS_TABS.test(diff)) return logged(true);

  const writeIndent = (indent: RegExp): boolean =>
    replacements.some(({ before, after }) => indent.test(`${before}\n${after}`));
  const writesTabs = writeIndent(/^\t/m);
  const original = originalIn(details);
  if (original === null) return logged(!writesTabs && writeIndent(/^ {2}/m));
  if (!writesTabs && hunks.every((hunk) => original.includes(textOfSide(hunk, '-')))) return logged(true);
  const redone = redo(replacements, original, hunks);
  return redone === null ? logged(false) : wholeFile(path, original, redone);
}

/** The text that a hunk finds (`-`) or leaves (`+`). */
function textOfSide(hunk: string, mark: '-' | '+'): string {
  return sideOf(fileLines(diffRows(hunk.slice(0, -1))), mark).join('');
}

/** The file after the edit, or null if that does not agree with the hunks. */
function redo(replacements: readonly Replacement[], original: string, hunks: readonly string[]): string | null {
  let file = original;
  let lastEdit = 0;
  for (const { before, after, everywhere } of replacements) {
    // Deleting a passage takes the line feed after it too.
    const found = after === '' && !before.endsWith('\n') && file.includes(`${before}\n`) ? `${before}\n` : before;
    lastEdit = file.indexOf(found);
    if (before === '' || lastEdit < 0) return null;
    file = everywhere
      ? file.replaceAll(found, () => after)
      : file.slice(0, lastEdit) + after + file.slice(lastEdit + found.length);
  }
  // Widening every tab on both sides is faster than finding those that start a line.
  const widened = (text: string): string => text.replaceAll('\t', '  ');
  const sides = hunks.map((hunk) => widened(textOfSide(hunk, '+')));
  const showsAll = (text: string): boolean => {
    const shown = widened(text);
    return sides.every((side) => shown.includes(side));
  };
  const reach = sides.join('').length;
  return showsAll(file.slice(Math.max(0, lastEdit - reach), lastEdit + 2 * reach)) || showsAll(file) ? file : null;
}
