import { type Item, RENAMED_FROM } from '../../pipeline/model.js';

/** What an edit does to one file. It has a `change`, or else a logged `diff` and its `diffFit`, or neither. */
export interface FileEdit extends Pick<Item, 'summary' | 'change' | 'diff' | 'diffFit'> {
  readonly tool: 'create' | 'modify' | 'rename' | 'delete';
  readonly path: string;
}

/** An edit that is known by all that the file held before and after. */
export function wholeFile(path: string, before: string, after: string, tool: FileEdit['tool'] = 'modify'): FileEdit {
  return { tool, path, change: { before, after, binary: false, restated: false } };
}

export function createdFile(path: string, content: string): FileEdit {
  return wholeFile(path, '', content, 'create');
}

/** An edit that is known only by a passage and its replacement. */
export function replacedPassage(path: string, before: string, after: string): FileEdit {
  return { tool: 'modify', path, change: { before, after, binary: false, restated: false, passage: true } };
}

/** A write that may have replaced a file. What that held is not logged, so the diff cannot be exact. */
export function overwrittenFile(path: string, content: string): FileEdit {
  return { ...replacedPassage(path, '', content), tool: 'create' };
}

/** An edit that is known by its hunks. */
export function patchedFile(path: string, diff: string, diffFit: 'exact' | 'loose'): FileEdit {
  return { tool: 'modify', path, diff, diffFit };
}

/** The same edit, which also moves its file if a new path is given. */
export function movedTo(path: string | null | undefined, edit: FileEdit): FileEdit {
  return path ? { ...edit, tool: 'rename', path, summary: RENAMED_FROM + edit.path } : edit;
}
