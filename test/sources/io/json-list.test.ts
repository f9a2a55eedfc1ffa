import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../../pipeline/paths/scratch-folder.js';
import { ReadReport } from '../../../pipeline/read-report.js';
import { fileState } from '../../../sources/io/files.js';
import { readJsonList } from '../../../sources/io/json-list.js';

// Only a large file is streamed from the start.
describe.each([
  ['a small file', ''],
  ['a large file', ' '.repeat(2 ** 22)],
])('%s', (_, padding) => {
  test.each([
    ['a list', null, '[{"a":"é"},7]', [{ a: 'é' }, {}], []],
    ['a list under a key', 'in', '{"out":[{"a":0}],"in":[{"a":1}]}', [{ a: 1 }], []],
    ['a byte-order mark', null, '\ufeff[{"a":1}]', [{ a: 1 }], []],
    ['a cut list', null, '[{"a":1},{"a"', [{ a: 1 }], ['bad-json']],
    ['no list', 'in', '{"in":1}', [], ['bad-json']],
    ['too many levels', null, `${'['.repeat(300)}${']'.repeat(300)}`, [], ['too-deep']],
  ])('with %s', (_, key, text, elements, codes) => {
    const { folder, remove } = scratchFolder();
    onTestFinished(remove);
    const [path, report] = [join(folder, 'list.json'), new ReadReport()];
    writeFileSync(path, text + padding);
    expect([...readJsonList(fileState(path), key, report)]).toEqual(elements);
    expect(report.problems.map(({ code }) => code)).toEqual(codes);
  });
});
