import type { Item } from '../../pipeline/model.js';
import { createdFile, replacedPassage } from '../decoders/tool-calls.js';
import { type Fields, fieldsOf, integerOf, listOf, textOf, wordsOf } from '../io/fields.js';
import type { ToolResult } from './tools.js';

interface Hunk {
  readonly header: string;
  /** Each begins with its mark. */
  readonly lines: readonly string[];
}

interface Replacement {
  readonly before: string;
  readonly after: string;
  readonly everywhere: boolean;
}

const DONE = 'completed';
const LEADING_TABS = /^\t+/gm;

/** The edit that a successful `Edit`, `MultiEdit`, `Write` or `NotebookEdit` made. */
export function editItems(input: Fields, { text, details }: ToolResult): Item[] {
  const path = wordsOf(input.file_path) ?? wordsOf(input.notebook_path);
  if (path === null) return [];
  const original = textOf(details.originalFile) ?? textOf(details.originalFileContents);
  const hunks = listOf(details.structuredPatch).map(hunkOf);

  // The result has what was really written, since the person can amend an edit before accepting it.
  const content = input.content === undefined ? null : (textOf(details.content) ?? textOf(input.content));
  if (content !== null) {
    if (details.type === 'create' || text?.startsWith('File created')) return [createdFile(path, content, DONE)];
    if (original !== null) return [wholeFile(path, original, content)];
  }
  const replacements =
    content === null ? replacementsOf(input, details) : [{ before: '', after: content, everywhere: false }];
  const [first] = replacements;
  // Replacing nothing is how `Edit` makes a file.
  if (first && input.old_string === '' && !original) return [createdFile(path, first.after, DONE)];
  if (hunks.length === 0) return replacements.map(({ before, after }) => replacedPassage(path, before, after, DONE));

  const exact = original === null ? keptTabs(hunks, replacements) : fits(hunks, original, replacements);
  const redone = exact || original === null ? null : redo(replacements, original, hunks);
  if (original !== null && redone !== null) return [wholeFile(path, original, redone)];
  const diff = hunks.map(({ header, lines }) => `${header}\n${lines.join('\n')}\n`).join('');
  return [{ kind: 'edit', tool: 'modify', path, status: DONE, diff, diffFit: exact ? 'exact' : 'loose' }];
}

function wholeFile(path: string, before: string, after: string): Item {
  return {
    kind: 'edit',
    tool: 'modify',
    path,
    status: DONE,
    change: { before, after, binary: false, restated: false },
  };
}

function replacementsOf(input: Fields, details: Fields): Replacement[] {
  const edits = Array.isArray(input.edits) ? input.edits.map(fieldsOf) : [input];
  return edits.map((edit) => ({
    before: textOf(details.oldString ?? edit.old_string) ?? '',
    after: textOf(details.newString ?? edit.new_string ?? edit.new_source) ?? '',
    everywhere: edit.replace_all === true,
  }));
}

function hunkOf(value: unknown): Hunk {
  const { oldStart, oldLines, newStart, newLines, lines } = fieldsOf(value);
  // In a unified diff, an empty range names the line before it.
  const range = (start: unknown, count: unknown): string =>
    `${Math.max(0, (integerOf(start) ?? 1) - (count === 0 ? 1 : 0))},${integerOf(count) ?? 0}`;
  return {
    header: `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
    lines: listOf(lines).map((line) => textOf(line) || ' '),
  };
}

// The logged hunks are made for display, and can show a tab at the start of a line as two spaces. They would not apply
// to such a file, so the edit is redone on the original where the log has that.

/** The text that a hunk finds (`-`) or leaves (`+`). */
function sideOf({ lines }: Hunk, mark: '-' | '+'): string {
  const isKept = (line = ''): boolean => line[0] === ' ' || line[0] === mark;
  let side = '';
  for (const [at, line] of lines.entries()) {
    if (isKept(line)) side += lines[at + 1]?.[0] === '\\' ? line.slice(1) : `${line.slice(1)}\n`;
  }
  return side;
}

function showsTabs(hunks: readonly Hunk[]): boolean {
  return hunks.some(({ lines }) => lines.some((line) => line[1] === '\t'));
}

function writesTabs(replacements: readonly Replacement[]): boolean {
  return replacements.some(({ before, after }) => `${before}\n${after}`.search(LEADING_TABS) >= 0);
}

function fits(hunks: readonly Hunk[], original: string, replacements: readonly Replacement[]): boolean {
  if (writesTabs(replacements) && !showsTabs(hunks)) return false;
  return hunks.every((hunk) => original.includes(sideOf(hunk, '-')));
}

/** Without the original, indented lines are believed only if the edit itself indents with spaces. */
function keptTabs(hunks: readonly Hunk[], replacements: readonly Replacement[]): boolean {
  if (showsTabs(hunks) || !hunks.some(({ lines }) => lines.some((line) => line.startsWith('  ', 1)))) return true;
  return !writesTabs(replacements) && replacements.some(({ before, after }) => /^ {2}/m.test(`${before}\n${after}`));
}

/** The file after the edit, or null if that does not agree with the hunks. */
function redo(replacements: readonly Replacement[], original: string, hunks: readonly Hunk[]): string | null {
  let file = original;
  for (const { before, after, everywhere } of replacements) {
    // Deleting a passage takes the line feed after it too.
    const found = after === '' && !before.endsWith('\n') && file.includes(`${before}\n`) ? `${before}\n` : before;
    if (found === '' || !file.includes(found)) return null;
    file = everywhere ? file.replaceAll(found, () => after) : file.replace(found, () => after);
  }
  const displayed = (text: string): string => text.replace(LEADING_TABS, (tabs) => '  '.repeat(tabs.length));
  const shown = displayed(file);
  return hunks.every((hunk) => shown.includes(displayed(sideOf(hunk, '+')))) ? file : null;
}
