import { type Item, RENAMED_FROM } from '../../pipeline/model.js';
import { createdFile } from './tool-calls.js';

const SECTION = /^\*\*\* (Add|Update|Delete) File: (.+)$/m;
const MOVE = /^\*\*\* Move to: (.+)$/m;

/** An edit for each file of an `apply_patch` envelope, which several agents use. Its hunks have no line numbers. */
export function patchItems(patch: string, status: string | null): Item[] {
  const [, ...parts] = patch.replaceAll('\r\n', '\n').split(SECTION);
  const items: Item[] = [];
  for (let at = 0; at < parts.length; at += 3) {
    const [action, named = '', body = ''] = parts.slice(at, at + 3);
    const edit = { kind: 'edit', path: named.trim(), status } as const;
    const lines =
      body
        .split(/^\*\*\* End Patch/m)[0]
        ?.split('\n')
        .slice(1, -1) ?? [];
    if (action === 'Delete') items.push({ ...edit, tool: 'delete' });
    else if (action === 'Add') {
      const after = lines.flatMap((line) => (line.startsWith('+') ? `${line.slice(1)}\n` : [])).join('');
      items.push(createdFile(edit.path, after, status));
    } else {
      const movedTo = MOVE.exec(body)?.[1]?.trim();
      const renamed = movedTo && renameFields(edit.path, movedTo);
      items.push({ ...edit, tool: 'modify', diff: unnumberedHunks(lines), diffFit: 'loose', ...renamed });
    }
  }
  return items;
}

function unnumberedHunks(lines: readonly string[]): string {
  const body = lines.flatMap((line) => (line.startsWith('*** ') ? [] : `${line || ' '}\n`)).join('');
  return body === '' || body.startsWith('@@') ? body : `@@\n${body}`;
}

/** The hunks of one file's unified diff, without the lines in front that name the file. */
export function hunksOf(diff: string): string {
  const start = diff.search(/^@@/m);
  return start < 0 ? '' : diff.slice(start).replace(/(?<!\n)$/, '\n');
}

/** The fields that make an edit a rename. */
export function renameFields(from: string, to: string): Pick<Item, 'tool' | 'path' | 'summary'> {
  return { tool: 'rename', path: to, summary: RENAMED_FROM + from };
}
