import { UserError } from '../../pipeline/errors.js';
import type { Flaw, Piece } from './piece.js';
import { lineEndingOf } from './text/blocks.js';

/** Tells our files from another program's. Files on people's disks carry it, so it must not change. */
const SIGNATURE = 'Written by `deja-etl install`';

/** To be put in a comment in each file that is ours as a whole. */
export const NOTICE = `${SIGNATURE}, which overwrites edits.`;

const OUTDATED: Flaw = { code: 'outdated', problem: 'is not what this version of deja-etl writes.' };

/** A file that is ours as a whole, for as long as it carries the signature. */
export function ownFile(name: Piece['name'], content: string, owns: Piece['owns'] = 'file'): Piece {
  const inStyleOf = (text: string): string => content.replaceAll('\n', lineEndingOf(text));
  return {
    name,
    owns,
    add(text, { force }) {
      if (text.trim() !== '' && !text.includes(SIGNATURE) && !force) {
        throw new UserError('was not written by deja-etl. Move it away, or pass --force to replace it.');
      }
      return inStyleOf(text);
    },
    remove: (text) => (text.includes(SIGNATURE) ? '' : text),
    find: (text) => (text.includes(SIGNATURE) ? [] : null),
    shown: (text) => (text === '' || text.includes(SIGNATURE) ? text : '(a file that deja-etl did not write)\n'),
    flaws: (text) => (text === inStyleOf(text) ? [] : [OUTDATED]),
  };
}
