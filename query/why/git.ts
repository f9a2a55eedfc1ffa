// Git, for reading only. A repository's settings can name programs, so the callers keep to commands that read objects
// and never the work tree, which is what starts a filter.
import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import { systemCode, UserError } from '../../pipeline/errors.js';

const SETTINGS = ['core.fsmonitor=false', 'core.quotePath=false', 'log.showSignature=false'];
const MOST_BYTES = 256_000_000;
/** These say where a person's own settings and git's programs are. The others can name another repository, as in a hook. */
const KEPT = /^GIT_(?:CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)|EXEC_PATH|CEILING_DIRECTORIES)$/;

/** Git ran, and refused. */
export class GitError extends UserError {}

export function git(folder: string, args: readonly string[], input = ''): Promise<string> {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_') || KEPT.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    LC_ALL: 'C',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_LITERAL_PATHSPECS: '1',
    // A partial clone would fetch what it lacks, through a program of its choice. Older gits know only the second.
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: '',
  };
  const all = ['-C', folder, '--no-pager', ...SETTINGS.flatMap((setting) => ['-c', setting]), ...args];
  // Windows looks for a program in the current folder first.
  const options = { env, cwd: dirname(process.execPath), maxBuffer: MOST_BYTES, windowsHide: true };
  return new Promise((resolve, reject) => {
    const child = execFile('git', all, options, (error, stdout, stderr) =>
      error ? reject(faultOf(error, stderr)) : resolve(stdout),
    );
    // Git may end before it has read its input, and then its exit code tells why.
    child.stdin?.on('error', () => {}).end(input);
  });
}

function faultOf(error: Error, stderr: string): UserError {
  if (systemCode(error) === 'ENOENT') return new UserError('This needs git, which is not on the PATH.');
  if (error instanceof RangeError) return new UserError('The change is too large to read. Name a part of it.');
  return new GitError(`Git says: ${stderr.trim() || error.message}`);
}

/** Null where git refuses, for a question whose answer may be no. */
export function askGit(folder: string, args: readonly string[]): Promise<string | null> {
  return git(folder, args).catch((error: unknown) => {
    if (error instanceof GitError) return null;
    throw error;
  });
}
