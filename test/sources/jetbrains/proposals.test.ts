import { expect, test } from 'vitest';
import * as s from '../../../fixtures/stores.js';
import { withoutOfferedPatches } from '../../../sources/decoders/offered-patches.js';
import { jetbrains } from '../../../sources/registry.js';
import type { Row } from '../../support/memory-archive.js';
import { loadStates } from '../../support/scratch-store.js';

const widen = s.offeredPatch('src/Cart.java', 'Widen the total', 'int total;', 'long total;');
const WIDENED = { path: 'src/Cart.java', diff: '@@ -1,1 +1,1 @@\n-int total;\n+long total;\n' };
const FENCED = 'Run:\n```sh\nmake\n```\n\nAfter:\nthat, rest.\n```\nok\n```';
const removal = (attribute: string): string => s.offeredPatch('a', '', 'x', '').replace('path=', `${attribute} path=`);

const CASES: [string, string, Partial<Row>[]][] = [
  ['a change', widen, [{ ...WIDENED, kind: 'proposal', tool: 'modify', text: 'Widen the total', diffFit: 'loose' }]],
  ['CRLF', widen.replaceAll('\n', '\r\n'), [WIDENED]],
  ['no description', widen.replace('Widen the total\n<!--Separator-->\n', ''), [{ ...WIDENED, text: null }]],
  ['two patches of one file', `${widen}\nAnd:\n${widen}`, [WIDENED, WIDENED]],
  ['a new file', s.offeredPatch('a', '', '', 'x'), [{ tool: 'create', diff: '@@ -0,0 +1,1 @@\n+x\n' }]],
  ['a deletion', removal('remove="true"'), [{ tool: 'delete', linesAdded: 0, linesRemoved: 1 }]],
  ['a deletion without quotes', removal('remove=true'), [{ tool: 'delete' }]],
  ['code that is taken out', s.offeredPatch('a', '', 'x', ''), [{ tool: 'modify', linesRemoved: 1 }]],
  ['fences in the old side', s.offeredPatch('a.md', '', FENCED, 'x'), [{ linesAdded: 1, linesRemoved: 10 }]],
  ['fences in the new side', s.offeredPatch('a.md', '', 'x', FENCED), [{ linesAdded: 10, linesRemoved: 1 }]],
  ['a path below an unknown project', s.offeredPatch('$PROJECT_DIR$/a', '', 'x', 'y'), [{ path: 'a' }]],
  ['sides in another form', '<llm-patch path="a">\nRewrite it\n</llm-patch>', [{ text: 'Rewrite it', diff: null }]],
  ['an answer cut inside a patch', `${widen}\n${widen.slice(0, -20)}`, [WIDENED]],
  ['an answer cut inside a tag', `${widen}\n<llm-patch path="sr`, [WIDENED]],
  ['a patch that was never closed', `${widen.slice(0, -20)}\n${widen}`, [WIDENED]],
  ['a mention of the tag', 'Wrap it in `<llm-patch ...>` and `</llm-patch>`.', []],
];

test.each(CASES)('%s', async (_, answer, proposals) => {
  const chat = s.chat('c', [s.asked('m1', widen), s.answered('m2', answer)]);
  const { rows } = await loadStates(jetbrains, { 'Ide/workspace/w.xml': s.workspace([chat]) });
  expect(rows).toMatchObject([{ kind: 'prompt', text: widen }, { kind: 'answer', text: answer }, ...proposals]);
});

test('a transcript has a line in place of a whole patch, and keeps one that was cut', () => {
  const cut = widen.slice(0, -20);
  expect(withoutOfferedPatches(`First:\n${widen}\nThen:\n${cut}`)).toBe(
    `First:\n(A patch for src/Cart.java is offered here.)\nThen:\n${cut}`,
  );
});
