import { type Item, RENAMED_FROM } from '../../pipeline/model.js';
import { type Fields, fieldsOf, integerOf, joined, listOf, nonBlankOf, textOf } from '../io/fields.js';

/** An entry for each file that a block read, or tried to. */
export function viewItems(block: Fields, status: string | null): Item[] {
  const view = (file: unknown, outcome: string | null): Item[] => {
    const { relativePath, path, lineFrom, lineTo } = fieldsOf(file);
    const logged = nonBlankOf(file) ?? nonBlankOf(relativePath) ?? nonBlankOf(path);
    const summary = integerOf(lineFrom) === null ? null : `lines ${lineFrom}-${integerOf(lineTo) ?? ''}`;
    // A failed open can be marked completed and told only in the details.
    return logged === null
      ? []
      : [{ kind: 'file_view', path: logged, status: outcome, text: nonBlankOf(block.details), summary }];
  };
  return [
    ...listOf(block.files).flatMap((file) => view(file, status)),
    ...listOf(block.missingFiles).flatMap((file) => view(file, 'failed')),
  ];
}

/** An entry for each file that a block changed. `restated` marks the list that a result carries. */
export function editItems(block: Fields, status: string | null, restated: boolean): Item[] {
  return listOf(block.changes).flatMap((value): Item[] => {
    const change = fieldsOf(value);
    const oldPath = nonBlankOf(change.beforeRelativePath) ?? nonBlankOf(change.beforePath);
    const newPath = nonBlankOf(change.afterRelativePath) ?? nonBlankOf(change.afterPath);
    const path = newPath ?? oldPath;
    if (path === null) return [];
    const before = sideOf(change.beforeContent);
    const after = sideOf(change.afterContent);
    const renamed = oldPath !== null && path !== oldPath;
    let tool = renamed ? 'rename' : 'modify';
    if (oldPath === null && !change.beforeContent) tool = 'create';
    if (newPath === null && !change.afterContent) tool = 'delete';
    return [
      {
        kind: 'edit',
        path,
        status,
        tool,
        text: restated ? null : joined(block.details),
        summary: renamed ? RENAMED_FROM + oldPath : null,
        change: { before: before ?? '', after: after ?? '', binary: before === null || after === null, restated },
      },
    ];
  });
}

/** Empty for a side that does not exist; null for content that is not text. */
function sideOf(content: unknown): string | null {
  if (content === undefined || content === null) return '';
  return textOf(content) ?? textOf(fieldsOf(content).text);
}
