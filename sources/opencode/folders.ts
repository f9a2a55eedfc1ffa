import { posix } from 'node:path';
import { isAbsolute } from '../../pipeline/paths/logged-paths.js';
import { fieldsOf, nonBlankOf } from '../io/fields.js';
import type { Message, StoredSession } from './stored-session.js';

/** The folders that a message names as its own: the model's, those of a move, and its commands'. */
export function foldersOfMessage({ data, parts }: Message, { directory }: StoredSession): (string | null)[] {
  const cwd = nonBlankOf(fieldsOf(data.path).cwd) ?? nonBlankOf(fieldsOf(data.location).directory);
  const base = cwd ?? directory;
  const folders = [cwd, nonBlankOf(fieldsOf(fieldsOf(data.previous).location).directory)];
  for (const part of parts) {
    const workdir = part?.type === 'tool' ? nonBlankOf(fieldsOf(fieldsOf(part.state).input).workdir) : null;
    if (workdir !== null) folders.push(base === null || isAbsolute(workdir) ? workdir : posix.join(base, workdir));
  }
  return folders;
}
