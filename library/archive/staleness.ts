import type { Published } from '../../sinks/duckdb/publish/published.js';
import { lastChecked } from '../../sinks/duckdb/publish/side-files.js';

const STALE_DAYS = 3;
const DAY = 86_400_000;

/** A sentence, if the nightly run seems to have stopped. Nobody schedules the demo. */
export function stalenessOf({ path, meta }: Published): string | undefined {
  const days = (Date.now() - lastChecked(path).getTime()) / DAY;
  if (days <= STALE_DAYS || meta.demo === 'true') return undefined;
  return `The archive was last checked ${Math.floor(days)} days ago.`;
}
