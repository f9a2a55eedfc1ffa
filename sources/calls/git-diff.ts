import { type FileEdit, movedTo, patchedFile } from './file-edit.js';
import { hunksOf } from './patch.js';

const GIT_HEADER = /^(?=diff --git )/m;
const PLAIN_HEADER = /^(?=--- .+\n\+\+\+ .+\n@@)/m;

/**
 * An edit for each file of a unified diff that a model wrote. Models miscount a hunk's lines, which a strict parser
 * refuses and the IDE forgives, so the hunks are kept as they are and marked as loose.
 */
export function gitDiffEdits(patch: string): FileEdit[] {
  const text = patch.replaceAll('\r\n', '\n');
  return text.split(GIT_HEADER.test(text) ? GIT_HEADER : PLAIN_HEADER).flatMap((section): FileEdit[] => {
    const [head = ''] = section.split(/^@@/m, 1);
    const named = (line: RegExp): string | undefined => line.exec(head)?.[1];
    const both = named(/^diff --git a\/(.+) b\/\1$/m);
    const from = named(/^rename from (.+)/m) ?? named(/^--- "?(?:a\/)?([^\t\n"]+)/m) ?? both;
    const to = named(/^rename to (.+)/m) ?? named(/^\+\+\+ "?(?:b\/)?([^\t\n"]+)/m) ?? both;
    if (from === undefined || to === undefined) return [];
    const edit = patchedFile(from, hunksOf(section), 'loose');
    if (from === '/dev/null' || /^new file mode/m.test(head)) return [{ ...edit, tool: 'create', path: to }];
    if (to === '/dev/null' || /^deleted file mode/m.test(head)) return [{ ...edit, tool: 'delete' }];
    return [from === to ? edit : movedTo(to, edit)];
  });
}
