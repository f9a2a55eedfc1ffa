import { UserError } from '../../pipeline/errors.js';
import type { Piece } from './piece.js';
import { type Block, lineAt, lineEndingOf, withBlock, withoutBlock } from './text/blocks.js';

const START = '<!-- deja-etl:start -->';
const END = '<!-- deja-etl:end -->';
/** A marker counts only on a line of its own, so that prose can mention one. */
const MARKER = /^[ \t]*<!-- deja-etl:(start|end) -->[ \t]*$/gm;

/** Our marked block among the person's rules in `AGENTS.md`. */
export const rulesBlock = (rules: string): Piece => ({
  name: 'rules',

  add(original) {
    const block = [START, rules, END].join('\n');
    const [first, ...copies] = blocksIn(original);
    const text = copies.reduceRight(withoutBlock, original);
    if (!first) return withBlock(text, block);
    return text.slice(0, first.from) + block.replaceAll('\n', lineEndingOf(text)) + text.slice(first.to);
  },

  remove: (text) => blocksIn(text).reduceRight(withoutBlock, text),

  find: (text) => (blocksIn(text).length > 0 ? [] : null),

  shown: (text) =>
    blocksIn(text)
      .map(({ from, to }) => `${text.slice(from, to)}\n`)
      .join(''),
});

function blocksIn(text: string): Block[] {
  const markers = [...text.matchAll(MARKER)];
  return markers.flatMap((marker, index) => {
    if (index % 2 === 1) return [];
    const end = markers[index + 1];
    if (marker[1] === 'start' && end?.[1] === 'end') return [{ from: marker.index, to: end.index + end[0].length }];
    const line = lineAt(text, marker.index);
    throw new UserError(
      `has ${marker[0].trim()} on line ${line} without its pair. Delete what is left of that block and try again.`,
    );
  });
}
