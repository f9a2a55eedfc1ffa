// Follows the logs for the viewer's server, which so stays quick however large one is. It ends with the server.
import { Follower } from '../../library/live/follower.js';
import { LogWatch } from '../../library/live/log-watch.js';
import { WANTED_MS } from '../../library/live/report.js';
import { loadSettings, type SettingsOptions } from '../../library/settings/settings.js';

/** An agent writes several lines at once. */
const GATHER_MS = 40;
/** While nobody looks, a listing serves only to start runs. */
const UNSEEN_GATHER_MS = 3000;
const CHECK_MS = 1000;
/** The stores are also listed unprompted, for what no watch reports. That may take this share of a core. */
const BACKSTOP_SHARE = 0.002;
const LEAST_BACKSTOP_MS = 5000;

async function follow(options: SettingsOptions): Promise<void> {
  let [changedAt, wantedAt, lookedAt, restsUntil] = [0, Date.now(), 0, 0];
  let isLooking = false;
  let next: { readonly at: number; readonly timer: NodeJS.Timeout } | undefined;
  const isWanted = (): boolean => Date.now() - wantedAt < WANTED_MS;

  const lookIn = (ms: number): void => {
    const at = Math.max(performance.now() + ms, restsUntil);
    if (next && next.at <= at) return;
    clearTimeout(next?.timer);
    next = { at, timer: setTimeout(look, at - performance.now()) };
  };
  const look = async (): Promise<void> => {
    next = undefined;
    if (isLooking) return lookIn(GATHER_MS);
    isLooking = true;
    const began = performance.now();
    const report = await follower.look(changedAt, isWanted());
    lookedAt = performance.now();
    // A log that never pauses must not take a whole core.
    restsUntil = lookedAt + (lookedAt - began) / 3;
    isLooking = false;
    process.send?.(report, () => {});
  };
  const watch = new LogWatch(() => {
    changedAt = Date.now();
    lookIn(isWanted() ? GATHER_MS : UNSEEN_GATHER_MS);
  });
  const follower = new Follower(options, await loadSettings(options, { ignoreConfig: true }), watch);

  process.on('message', (message: Want) => {
    wantedAt = Date.now();
    if (message === 'look') lookIn(0);
  });
  setInterval(() => {
    const backstopMs = Math.max(LEAST_BACKSTOP_MS, follower.listingMs / BACKSTOP_SHARE);
    if (!isLooking && (follower.isOutdated || performance.now() - lookedAt > backstopMs)) lookIn(0);
  }, CHECK_MS);
  await look();
}

/** Somebody is looking. With `look`, the server awaits a report. */
export type Want = 'look' | 'go on';

// It writes nothing that must be finished, and its scratch folder goes however it ends.
process.once('disconnect', () => process.kill(process.pid));
void follow(JSON.parse(process.argv[2] ?? ''));
