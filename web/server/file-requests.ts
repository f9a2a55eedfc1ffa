// The parameters that only Files and Errors send.
import type { Context } from 'hono';
import { UserError } from '../../pipeline/errors.js';
import type { Excerpt } from '../../query/viewer/whole-text.js';
import type { Leads } from '../../query/viewer/why.js';
import { requiredParameter } from './request.js';

/** `known` has a folder on each line. */
export function leadsOf({ req }: Context): Leads & { readonly repo: string | undefined } {
  const { repo, hint, known } = req.query();
  if ([repo, hint, known, req.query('target')].some((text) => text?.includes('\0'))) {
    throw new UserError('A name cannot hold a NUL character.');
  }
  return { repo: repo?.trim() || undefined, hint, known: known?.split('\n').filter(Boolean) };
}

export function excerptOf(c: Context): Excerpt {
  const seq = requiredParameter(c, 'seq');
  if (!/^\d{1,9}$/.test(seq)) throw new UserError('The parameter "seq" must be the number of an entry.');
  const side = c.req.query('side') === 'after' ? 'after' : 'before';
  return { start: requiredParameter(c, 'start'), seq: Number(seq), side };
}
