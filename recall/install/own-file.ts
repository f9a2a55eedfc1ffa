import { UserError } from '../../pipeline/errors.js';
import { lineEndingOf } from './line-ending.js';
import type { Piece } from './piece.js';
import { COMMAND, SIGNATURE, SKILL } from './texts.js';

export const commandFile: Piece = ownFile('command', COMMAND);
export const skillFile: Piece = { ...ownFile('skill', SKILL), ownsFolder: true };

/** A file that is ours as a whole, for as long as it carries the signature. */
function ownFile(name: Piece['name'], content: string): Piece {
  return {
    name,
    add(text, { force }) {
      if (text.trim() !== '' && !text.includes(SIGNATURE) && !force) {
        throw new UserError('was not written by deja-etl. Move it away, or pass --force to replace it.');
      }
      return content.replaceAll('\n', lineEndingOf(text));
    },
    remove: (text) => (text.includes(SIGNATURE) ? '' : text),
    find: (text) => (text.includes(SIGNATURE) ? [] : null),
  };
}
