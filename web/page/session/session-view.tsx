import { FileX } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { titleOf } from '../../../display/session-label.js';
import type { SessionMap } from '../../../query/viewer/session-map.js';
import { useTitle } from '../parts/labels.js';
import { Notice, Sentence, Show } from '../parts/notice.js';
import { onDemand } from '../parts/on-demand.js';
import { link, replaceAddress, sessionPath, useParameters } from '../state/address.js';
import { ApiError } from '../state/api.js';
import { useApi } from '../state/load.js';
import { useLiveRevision } from '../state/server.js';
import { fetchOpenSession } from './heavy-parts.js';
import { ShownMap } from './shown-map.js';

const OpenSession = onDemand(fetchOpenSession);

/** `id` is a session's, or that of an entry to open its session at. */
export function SessionView({ id }: { id: string }): JSX.Element {
  const parameters = useParameters();
  const loaded = useApi<SessionMap>(`${sessionPath(id)}/map`, {}, useLiveRevision(id));
  const { data: map } = loaded;
  // The address gets the session's whole id, which the list knows it by.
  useEffect(() => {
    if (!map || map.session.session_id === id) return;
    const at = map.places.find(({ entry_id }) => entry_id === id)?.entry_id;
    replaceAddress(link(sessionPath(map.session.session_id), { at, ...parameters }));
  }, [map]);
  useTitle(map ? titleOf(map.session) : null);
  if (loaded.error instanceof ApiError && loaded.error.status === 404) {
    return (
      <Notice icon={FileX} title="This session is not in the archive">
        <Sentence text="It may have been erased with `deja-etl forget`, or belong to an excluded project or to another archive." />
        <a href="/sessions">Search the sessions that are</a>
      </Notice>
    );
  }
  return (
    <Show loaded={map?.session.session_id === id ? loaded : { ...loaded, data: undefined }}>
      {(map) => (
        <ShownMap.Provider value={map}>
          <OpenSession />
        </ShownMap.Provider>
      )}
    </Show>
  );
}
