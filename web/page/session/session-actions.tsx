import { Download, SquareTerminal } from 'lucide-preact';
import type { JSX } from 'preact';
import type { ResumeAdvice } from '../../../library/resume-advice.js';
import type { SessionMap } from '../../../query/viewer/session-map.js';
import { CodeBlock } from '../../transcript/code.js';
import { Menu } from '../parts/menu.js';
import { Sentence, Show } from '../parts/notice.js';
import { sessionPath } from '../state/address.js';
import { useApi } from '../state/load.js';
import { Exports } from './exports.js';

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
