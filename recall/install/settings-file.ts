import { isUtf8 } from 'node:buffer';
import { readFileSync, type Stats, statSync } from 'node:fs';
import { messageOf, systemCode, UserError } from '../../pipeline/errors.js';
import { isLink, realPath } from '../../pipeline/paths/real-path.js';
import type { Flaw, Launch, Placement } from './piece.js';

/** A file of the person's, as it was when read. */
export interface SettingsFile {
  /** Where the bytes are, or will be, with every link followed. Renaming onto this keeps the links. */
  readonly realPath: string;
  readonly isLink: boolean;
  /** Undefined if there is no file yet. */
  readonly stats: Stats | undefined;
  /** The byte order mark, if the file has one. `text` is what follows it. */
  readonly bom: string;
  readonly text: string;
}

/** Throws a `UserError` that continues the sentence "<path> …". */
export function readSettingsFile(path: string): SettingsFile {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && !stats.isFile()) throw new UserError('is not a regular file. Move it away and try again.');
    const bytes = stats ? readFileSync(path) : Buffer.alloc(0);
    // Decoding with replacement characters would damage the person's text when it is written back.
    if (!isUtf8(bytes) || bytes.includes(0)) throw new UserError('is not UTF-8 text. Save it as UTF-8 and try again.');
    const whole = bytes.toString();
    const bom = whole.startsWith('\uFEFF') ? '\uFEFF' : '';
    return { realPath: realPath(path), isLink: isLink(path), stats, bom, text: whole.slice(bom.length) };
  } catch (error) {
    throw systemCode(error) ? new UserError(`cannot be read (${messageOf(error)}).`) : error;
  }
}

/** What a file holds of ours. */
export interface PieceReading extends Placement {
  readonly text: string;
  /** Null if nothing, or if it cannot be told. */
  readonly launches: Partial<Launch>[] | null;
  /** Of what is ours. Like `obstacle`, each problem starts with the file's path. */
  readonly flaws: readonly Flaw[];
  /** Why it cannot be told. */
  readonly obstacle?: string;
}

export function readPlacement(placement: Placement): PieceReading {
  const { piece, path } = placement;
  let text = '';
  try {
    text = readSettingsFile(path).text;
    const launches = piece.find(text);
    const flaws = (launches && piece.flaws?.(text)) ?? [];
    const named = flaws.map((flaw) => ({ ...flaw, problem: `${path} ${flaw.problem}` }));
    return { ...placement, text, launches, flaws: named };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { ...placement, text, launches: null, flaws: [], obstacle: `${path} ${error.message}` };
  }
}
