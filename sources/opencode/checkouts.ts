import { below, slashed } from '../../pipeline/paths/logged-paths.js';
import { type Fields, listOf, nonBlankOf } from '../io/fields.js';

/**
 * The main checkout that a session's folder is a worktree of, or null.
 *
 * @param project Its `worktree` is the main checkout, or `/` outside git. Its `sandboxes` are the other worktrees.
 */
export function checkoutOf(directory: string | null, { id, worktree, sandboxes }: Fields): string | null {
  const main = nonBlankOf(worktree);
  if (directory === null || main === null || main === '/') return null;
  const isListed = listOf(sandboxes).some(
    (folder) => typeof folder === 'string' && below(folder, directory) !== null && below(folder, main) === null,
  );
  // A worktree that the program removes leaves the list, but the path that it made still has the project's id.
  return isListed || slashed(directory).includes(`/worktree/${nonBlankOf(id)}/`) ? main : null;
}
