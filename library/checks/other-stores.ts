import { requireSource } from '../../sources/registry.js';
import { discover, realRoot, type UnreadRoot, unitsUnder } from '../settings/roots.js';
import type { Suggest } from './fault.js';

/** History on this machine that is not read. */
export interface OtherStore extends UnreadRoot {
  readonly units: number;
  /** Why it is not read, and how to have it read. */
  readonly remedy: string;
}

export async function otherStores(roots: readonly UnreadRoot[], suggest: Suggest): Promise<OtherStore[]> {
  const discoveries = await discover(roots);
  return roots.flatMap((root) => {
    const units = unitsUnder(root, discoveries).filter(({ path }) => path !== realRoot(root)).length;
    return units > 0 ? { ...root, units, remedy: remedyFor(root, suggest) } : [];
  });
}

function remedyFor({ source, reason }: UnreadRoot, suggest: Suggest): string {
  return reason === 'config'
    ? 'The config file leaves it out. To read it, add it to "sources" there.'
    : `${requireSource(source).label} was forgotten. To read it again, run: ${suggest(`run --source ${source}`)}`;
}
