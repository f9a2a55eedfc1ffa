import type { Archive } from '../../library/archive/archive.js';
import { UserError } from '../../pipeline/errors.js';
import type { SessionLabel } from '../../query/sessions/results.js';

/** The page asks this of any word that may be an id, so one that fits no session, or several, is no error. */
export async function namedSession(archive: Archive, id: string): Promise<{ session: SessionLabel | null }> {
  try {
    return { session: (await archive.show(id, { limit: 1 })).session };
  } catch (error) {
    if (error instanceof UserError) return { session: null };
    throw error;
  }
}
