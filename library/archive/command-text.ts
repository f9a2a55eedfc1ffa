// How the queries read a command, an error and a path, for the hooks: they judge these before they open the archive.
export { commandKey, readCommandLine } from '../../query/commands/command-line.js';
export { errorLineIn, signatureOf } from '../../query/commands/error-signature.js';
export { tidyPath } from '../../query/sessions/file-match.js';
