import type { ProblemCode } from '../pipeline/read-report.js';

const REST_LOADED = 'The rest was loaded.';
const COPY = 'If a backup has a whole copy, name the backup as a further root.';

/** Every code that a reader can report, and the thing to do about it. */
export const ADVICE: Readonly<Record<ProblemCode, string>> = {
  unreadable: 'Let this account read the file or folder. It is tried again on every run.',
  'database-busy': 'The agent kept writing to it. Run again when the agent is idle or closed.',
  'no-temporary-folder':
    'The store is not at fault. Make room in the temporary folder, or name another in TMPDIR (on Windows, TEMP).',
  'bad-json': `Only the damaged line or file was skipped. ${COPY}`,
  'bad-base64': `Only the damaged line was skipped. ${COPY}`,
  'bad-zstd': `The lines before the damage were loaded. ${COPY}`,
  'bad-yaml': `The session was loaded without its title. ${COPY}`,
  'bad-database': `The sessions that could be read were loaded. It is tried again on every run. ${COPY}`,
  'bad-xml': `What could be parsed was loaded. ${COPY}`,
  'cut-xml': `The chats before the cut were loaded. Close the IDE and run again. ${COPY}`,
  'bad-chat': `Only the chat without an id was skipped. ${COPY}`,
  'line-too-long': `${REST_LOADED} To load the line too, shorten it in a copy and name the copy as a further root.`,
  'row-too-large': `${REST_LOADED} To load the row too, shorten it in a copy of the database and name the copy's folder as a further root.`,
  'file-too-large':
    'The file was skipped. To load it, cut it down in a copy and name the copy as a further root. The other files were loaded.',
  'zstd-too-large':
    'The rest of the file was skipped. If it is sound, unpack it with `zstd -d --long=31`: the plain file is read in its place.',
  'too-deep': `${REST_LOADED} No agent or IDE writes anything this deep, so the file is probably damaged. ${COPY}`,
  'unit-too-large':
    'It was skipped, and what was archived of it stays. To load it, run with a larger heap, such as NODE_OPTIONS=--max-old-space-size=16384.',
  'unit-failed':
    'It was skipped, and what was archived of it stays. This is a fault of deja-etl: keep the file, and report it. It is tried again when it changes, after an update, and by `deja-etl run --full`.',
  'unknown-version':
    'The program that wrote it has a newer format. Check the session with `deja-etl show`, and update deja-etl.',
};

/** An imported archive can hold the codes of a newer release. */
export function adviceFor(code: string): string {
  return (
    new Map<string, string>(Object.entries(ADVICE)).get(code) ?? 'Update deja-etl: this release does not know the code.'
  );
}
