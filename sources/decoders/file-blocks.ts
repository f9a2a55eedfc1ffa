import type { Item } from '../../pipeline/model.js';
import type { ActionResult } from '../calls/action.js';
import { callItems } from '../calls/call-items.js';
import { type FileEdit, movedTo } from '../calls/file-edit.js';
import { type Fields, fieldsOf, integerOf, listOf, nonBlankOf, textOf } from '../io/fields.js';

/** An entry for each file that a block read, or tried to. */
export function viewItems(block: Fields, stated: ActionResult): Item[] {
  const view = (file: unknown, result: ActionResult): Item[] => {
    const { relativePath, path: fullPath, lineFrom, lineTo } = fieldsOf(file);
    const path = nonBlankOf(file) ?? nonBlankOf(relativePath) ?? nonBlankOf(fullPath);
    // A failed open can be marked completed and told only in the details.
    const note = nonBlankOf(block.details);
    return callItems(
      { type: 'read', path, firstLine: integerOf(lineFrom), lastLine: integerOf(lineTo) },
      { ...result, note },
    );
  };
  return [
    ...listOf(block.files).flatMap((file) => view(file, stated)),
    ...listOf(block.missingFiles).flatMap((file) => view(file, { ending: 'failed' })),
  ];
}

/** An entry for each file that a block changed. `restated` marks the list that a result carries. */
export function editItems(block: Fields, stated: ActionResult, restated: boolean): Item[] {
  const files = listOf(block.changes).flatMap((change) => editIn(fieldsOf(change), restated) ?? []);
  return callItems({ type: 'edit', files }, { ...stated, note: restated ? null : nonBlankOf(block.details) });
}

function editIn(logged: Fields, restated: boolean): FileEdit | null {
  const oldPath = nonBlankOf(logged.beforeRelativePath) ?? nonBlankOf(logged.beforePath);
  const newPath = nonBlankOf(logged.afterRelativePath) ?? nonBlankOf(logged.afterPath);
  const path = oldPath ?? newPath;
  if (path === null) return null;
  const [before, after] = [sideOf(logged.beforeContent), sideOf(logged.afterContent)];
  const change = { before: before ?? '', after: after ?? '', binary: before === null || after === null, restated };
  if (newPath === null && !logged.afterContent) return { tool: 'delete', path, change };
  if (oldPath === null && !logged.beforeContent) return { tool: 'create', path, change };
  return movedTo(newPath === path ? null : newPath, { tool: 'modify', path, change });
}

/** Empty for a side that does not exist; null for content that is not text. */
function sideOf(content: unknown): string | null {
  if (content === undefined || content === null) return '';
  return textOf(content) ?? textOf(fieldsOf(content).text);
}
