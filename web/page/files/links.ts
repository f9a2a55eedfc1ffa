// Files has one item open: a file's history, or why a change was made.
import { changed, type Parameters } from '../state/address.js';

/** The present list, with this item open beside it. */
export function opening(item: Parameters): string {
  return changed({ path: null, why: null, in: null, repo: null, ...item });
}
