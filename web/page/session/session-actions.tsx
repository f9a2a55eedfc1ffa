import { Download, SquareTerminal } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ResumeAdvice } from '../../../library/display/resume-advice.js';
import type { SessionMap } from '../../../query/viewer/session-map.js';
import { CodeBlock } from '../../transcript/code.js';
import { download } from '../parts/buttons.js';
import { Menu } from '../parts/menu.js';
import { Sentence, Show } from '../parts/notice.js';
import { sessionPath } from '../state/address.js';
import { request } from '../state/api.js';
import { useApi } from '../state/load.js';

export function SessionActions({ map }: { map: SessionMap }): JSX.Element {
  return (
    <div class="session-actions">
      <Menu icon={SquareTerminal} label="Resume">
        <Resume sessionId={map.session.session_id} />
      </Menu>
      <Menu icon={Download} label="Export">
        <Exports map={map} />
      </Menu>
    </div>
  );
}

function Resume({ sessionId }: { sessionId: string }): JSX.Element {
  return (
    <Show loaded={useApi<ResumeAdvice>(`${sessionPath(sessionId)}/resume`)}>
      {({ command, notes }) => (
        <div class="menu-text">
          {command !== null && <CodeBlock text={command} language="bash" />}
          {notes.map((note) => (
            <Sentence key={note} text={note} />
          ))}
        </div>
      )}
    </Show>
  );
}

function Exports({ map: { session } }: { map: SessionMap }): JSX.Element {
  const [notes, setNotes] = useState<readonly string[]>([]);
  const path = sessionPath(session.session_id);
  const savePage = async (): Promise<string[]> => {
    download(`${session.native_id}.html`, await (await request(`${path}/html`)).blob());
    return [];
  };
  const item = (label: string, detail: string, act: () => Promise<readonly string[]>): JSX.Element => (
    <button type="button" class="row" onClick={() => act().then(setNotes, (error: Error) => setNotes([error.message]))}>
      {label} <span class="facts">{detail}</span>
    </button>
  );
  return (
    <>
      {item('Save as a page', 'One HTML file that needs no server', savePage)}
      <div class="menu-text" role="status">
        {notes.map((note) => (
          <Sentence key={note} text={note} />
        ))}
      </div>
    </>
  );
}
