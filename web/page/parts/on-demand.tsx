import { Unplug } from 'lucide-preact';
import type { ComponentType, JSX } from 'preact';
import { useLoad } from '../state/load.js';
import { connection } from '../state/server.js';
import { useStore } from '../state/store.js';
import { Loading, Notice } from './notice.js';

/** A component whose code is fetched when it is first shown. */
export function onDemand(load: () => Promise<ComponentType>): ComponentType {
  let Component: ComponentType | undefined;
  return () => {
    const { data, error } = useLoad(load, null);
    Component ??= data;
    if (Component) return <Component />;
    return error ? <NotFetched /> : <Loading />;
  };
}

/** A browser remembers that a module failed, and another version of the server has other modules. A reload mends both. */
function NotFetched(): JSX.Element {
  return (
    <Notice icon={Unplug} title="This view could not be fetched">
      {useStore(connection) === 'stopped' ? (
        <p>It needs the viewer’s server, which has stopped.</p>
      ) : (
        <>
          <p>The viewer’s server did not answer when this page asked for it.</p>
          <button type="button" class="button" onClick={() => location.reload()}>
            Reload the page
          </button>
        </>
      )}
    </Notice>
  );
}
