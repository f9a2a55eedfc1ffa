import type { JSX } from 'preact';
import { useIsLive } from '../state/server.js';

export function LiveBadge({ id }: { id: string }): JSX.Element | null {
  return useIsLive()(id) ? (
    <span class="badge good live" title="Its agent is at work">
      Live
    </span>
  ) : null;
}
