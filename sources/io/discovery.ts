import type { Found } from '../../pipeline/ports.js';
import { ReadReport } from '../../pipeline/read-report.js';
import { withRootUnits } from './files.js';

/** The units under these roots. A root whose discovery throws gives only a problem, on every run until it is mended. */
export async function discoverEach(
  roots: readonly string[],
  discover: (roots: readonly string[]) => Promise<Found[]>,
): Promise<Found[]> {
  // A source may join what several roots hold, so it is given as many at once as it can list.
  try {
    return await discover(roots);
  } catch (error) {
    if (roots.length <= 1) return roots.flatMap((root) => failedRoot(root, error));
  }
  const sound: string[] = [];
  const failed: Found[] = [];
  let found: Found[] = [];
  for (const root of roots) {
    try {
      found = await discover([...sound, root]);
      sound.push(root);
    } catch (error) {
      failed.push(...failedRoot(root, error));
    }
  }
  return [...failed, ...found];
}

function failedRoot(root: string, error: unknown): Found[] {
  const report = new ReadReport();
  report.refuse(root, error);
  report.opened = false;
  return withRootUnits([[root, report]], []);
}
