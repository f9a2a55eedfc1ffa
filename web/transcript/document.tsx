// A transcript as one HTML file, written an entry at a time.
import { renderToString } from 'preact-render-to-string';
import { sessionFacts, titleOf } from '../../display/session-label.js';
import { safeLine } from '../../pipeline/text/safe-text.js';
import type { TranscriptEntry, TranscriptSession } from '../../query/sessions/results.js';
import { OFFLINE_END, offlineStart } from '../look/offline-page.js';
import { Entry } from './entry.js';
import { highlight } from './highlight.js';
import { HostContext } from './host.js';
import { IconSheet } from './icons.js';

export function htmlHead(session: TranscriptSession): string {
  const header = (
    <header>
      <IconSheet />
      <h1>{titleOf(session)}</h1>
      {sessionFacts(session).map((line) => (
        <p class="facts">{safeLine(line)}</p>
      ))}
    </header>
  );
  return `${offlineStart(titleOf(session), 'transcript', header)}<main>`;
}

export function htmlEntry(entry: TranscriptEntry, previous: TranscriptEntry | undefined): string {
  return renderToString(
    <HostContext.Provider value={{ highlight }}>
      <Entry entry={entry} href={`#entry-${entry.seq}`} continues={entry.subagent === previous?.subagent} />
    </HostContext.Provider>,
  );
}

export const HTML_END = `</main>${OFFLINE_END}`;
