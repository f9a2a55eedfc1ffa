import type { Status } from '../../server/status.js';
import { api } from '../state/api.js';
import { type Loaded, useLoad } from '../state/load.js';
import { server } from '../state/server.js';
import { useStore } from '../state/store.js';

export function useStatus(): Loaded<Status> {
  // A run that finds nothing new publishes no archive, and still changes when it was last checked.
  return useLoad((signal) => api<Status>('/status', { signal }), useStore(server)?.update.phase);
}
