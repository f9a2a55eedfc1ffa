import { createdFile, type FileEdit, movedTo, patchedFile } from './file-edit.js';

const SECTION = /^\*\*\* (Add|Update|Delete) File: (.+)$/m;
const MOVE = /^\*\*\* Move to: (.+)$/m;

/** An edit for each file of an `apply_patch` envelope, which several agents use. Its hunks have no line numbers. */
export function patchEdits(patch: string): FileEdit[] {
  const [, ...parts] = patch.replaceAll('\r\n', '\n').split(SECTION);
  const edits: FileEdit[] = [];
  for (let at = 0; at < parts.length; at += 3) {
    const [action, named = '', body = ''] = parts.slice(at, at + 3);
    const path = named.trim();
    const [section = ''] = body.split(/^\*\*\* End Patch/m);
    const lines = section.split('\n').slice(1, -1);
    if (action === 'Delete') edits.push({ tool: 'delete', path });
    else if (action === 'Add')
      edits.push(
        createdFile(path, lines.flatMap((line) => (line.startsWith('+') ? `${line.slice(1)}\n` : [])).join('')),
      );
    else edits.push(movedTo(MOVE.exec(body)?.[1]?.trim(), patchedFile(path, unnumberedHunks(lines), 'loose')));
  }
  return edits;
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
