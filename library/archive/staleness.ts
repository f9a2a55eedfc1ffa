import type { Published } from '../../sinks/duckdb/publish/published.js';
import { lastChecked, sideFiles } from '../../sinks/duckdb/publish/side-files.js';

const STALE_DAYS = 3;
const DAY = 86_400_000;
export const STALE_MS = STALE_DAYS * DAY;

/** The file that each run touches when it has ended well. */
export function checkedStamp(archive: string): string {
  return sideFiles(archive).stamp;
}

/** A sentence, if the nightly run seems to have stopped. Nobody schedules the demo. */
export function stalenessOf({ path, meta }: Published): string | undefined {
  const days = (Date.now() - lastChecked(path).getTime()) / DAY;
  if (days <= STALE_DAYS || meta.demo === 'true') return undefined;
  return `The archive was last checked ${Math.floor(days)} days ago.`;
}

/** Said when nothing is found, and a run has something to load. */
export const UNREAD_LOGS = 'Logs have changed since the last run, so the latest work is not in the archive yet.';
