import { Unplug } from 'lucide-preact';
import type { ComponentType, JSX } from 'preact';
import { NO_ANSWER } from '../state/api.js';
import { useLoad } from '../state/load.js';
import { connection } from '../state/server.js';
import { useStore } from '../state/store.js';
import { Loading, Notice, Sentence } from './notice.js';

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
        <Sentence text={NO_ANSWER} />
      ) : (
        <>
          <p>The viewer’s server was stopped since this page was opened.</p>
          <button type="button" class="button" onClick={() => location.reload()}>
            Reload the page
          </button>
        </>
      )}
    </Notice>
  );
}
