import { KeyRound, MapPinOff } from 'lucide-preact';
import type { JSX } from 'preact';
import { Loading, Notice, Sentence } from '../parts/notice.js';
import { address, isTooLong } from '../state/address.js';
import { connection, server } from '../state/server.js';
import { useStore } from '../state/store.js';
import { StatusView } from '../status/status-view.js';
import { FirstRun, StalenessBanner } from '../status/update.js';
import { Rail } from './rail.js';
import { TranscriptHost } from './transcript-host.js';
import { viewAt } from './views.js';

export function App(): JSX.Element {
  const command = useStore(server)?.command ?? 'deja-etl ui';
  return (
    <>
      <Rail />
      <main tabIndex={-1}>
        {useStore(connection) === 'stopped' && (
          <div class="banner" role="alert">
            <Sentence
              text={`The viewer’s server has stopped. Start it again with \`${command}\`, and open the address that it prints.`}
            />
          </div>
        )}
        {isTooLong(useStore(address)) && (
          <div class="banner" role="status">
            This text is over the 1 MB that an address holds, so a bookmark or a copied link will not have it.
          </div>
        )}
        <StalenessBanner />
        <TranscriptHost>
          <CurrentView />
        </TranscriptHost>
      </main>
    </>
  );
}

function CurrentView(): JSX.Element {
  const url = useStore(address);
  const view = viewAt(url);
  const state = useStore(server);
  if (useStore(connection) === 'refused') {
    return (
      <Notice icon={KeyRound} title="This browser needs the viewer’s token">
        <Sentence text="Open the address that `deja-etl ui` printed. Each start makes a new token. This tab then goes on by itself." />
      </Notice>
    );
  }
  if (state === null) return <Loading />;
  if (!view) {
    return (
      <Notice icon={MapPinOff} title="There is nothing at this address">
        <a href="/">Go to the sessions</a>
      </Notice>
    );
  }
  // The address of a session that was forgotten says so, also when it was the last.
  const needsNoHistory =
    view.Component === StatusView || (state.version !== null && /^\/sessions\/./.test(url.pathname));
  return state.is_empty && !needsNoHistory ? <FirstRun /> : <view.Component />;
}
