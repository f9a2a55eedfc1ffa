import { UserError } from '../../pipeline/errors.js';
import { lineEndingOf } from './line-ending.js';
import type { Piece } from './piece.js';
import { RULES } from './texts.js';

const START = '<!-- deja-etl:start -->';
const END = '<!-- deja-etl:end -->';
/** A marker counts only on a line of its own, so that prose can mention one. */
const MARKER = /^[ \t]*<!-- deja-etl:(start|end) -->[ \t]*$/gm;

interface Span {
  readonly from: number;
  readonly to: number;
}

/** Our marked block among the person's rules in `AGENTS.md`. */
export const rulesBlock: Piece = {
  name: 'rules',

  add(original) {
    const eol = lineEndingOf(original);
    const block = [START, RULES, END].join('\n').replaceAll('\n', eol);
    const [first, ...copies] = blocksIn(original);
    const text = copies.reduceRight(cut, original);
    if (first) return text.slice(0, first.from) + block + text.slice(first.to);
    if (text === '') return block + eol;
    // The block ends the way the file did, which lets `cut` give back the same bytes.
    return text.endsWith('\n') ? text + eol + block + eol : text + eol + eol + block;
  },

  remove: (text) => blocksIn(text).reduceRight(cut, text),

  find: (text) => (blocksIn(text).length > 0 ? [] : null),
};

function blocksIn(text: string): Span[] {
  const markers = [...text.matchAll(MARKER)];
  return markers.flatMap((marker, index) => {
    if (index % 2 === 1) return [];
    const end = markers[index + 1];
    if (marker[1] === 'start' && end?.[1] === 'end') return [{ from: marker.index, to: end.index + end[0].length }];
    const line = text.slice(0, marker.index).split('\n').length;
    throw new UserError(
      `has ${marker[0].trim()} on line ${line} without its pair. Delete what is left of that block and try again.`,
    );
  });
}

/** Removes a block and the blank line that set it apart. */
function cut(text: string, { from, to }: Span): string {
  const before = text.slice(0, from);
  if (to === text.length) return before.replace(/(?:\r?\n){1,2}$/, '');
  const after = text.slice(to).replace(/^\r?\n/, '');
  return (/^(?:\r?\n|$)/.test(after) ? before.replace(/(?<=\n)\r?\n$/, '') : before) + after;
}
