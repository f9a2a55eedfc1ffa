import type { LiveSessions } from '../live.js';
import { followedSessions } from './followed.js';
import { hasTurnEnded } from './turn-end.js';

/** Apart from what hooks use, since they would load the line reader with it at every call. */
export const liveSessions: LiveSessions = {
  ...followedSessions,
  logsOf: (roots, id) =>
    followedSessions.logsOf(roots, id).map((log) => ({ ...log, hasTurnEnded: () => hasTurnEnded(log.path) })),
};
