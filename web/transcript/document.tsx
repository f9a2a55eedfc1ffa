// A transcript as one HTML file, written an entry at a time.
import { renderToString } from 'preact-render-to-string';
import { sessionFacts } from '../../display/entry-label.js';
import type { TranscriptEntry, TranscriptSession } from '../../query/sessions/results.js';
import { html } from '../look/html.js';
import { offlineHead } from '../look/offline-page.js';
import { Entry } from './entry.js';
import { highlight } from './highlight.js';
import { HostContext } from './host.js';

export function htmlHead(session: TranscriptSession): string {
  const title = session.title ?? 'Untitled';
  const facts = sessionFacts(session).map((line) => html`<p>${line}</p>`);
  return html`${offlineHead(title, 'transcript')}<body><header><h1>${title}</h1>${facts}</header><main>`.markup;
}

export function htmlEntry(entry: TranscriptEntry, previous: TranscriptEntry | undefined): string {
  return renderToString(
    <HostContext.Provider value={{ highlight }}>
      <Entry entry={entry} continues={entry.subagent === previous?.subagent} />
    </HostContext.Provider>,
  );
}

export const HTML_END = '</main></body></html>';
