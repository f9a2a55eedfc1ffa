import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { counted } from '../../../display/format.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { SessionBrief, SessionPatch } from '../../../query/transcript/results.js';
import type { SessionMap } from '../../../query/viewer/session-map.js';
import { download } from '../parts/buttons.js';
import { Sentence } from '../parts/notice.js';
import { changed, sessionPath } from '../state/address.js';
import { api, request } from '../state/api.js';

/** A sentence, or an edit that a patch lacks. */
type Note = string | SessionPatch['left_out'][number];

/** Does its job, and returns what to say about it. */
type Export = (path: string, fileName: string) => Promise<Note[]>;

const copyBrief: Export = async (path) => {
  const brief = api<SessionBrief>(`${path}/brief`).then(({ markdown }) => new Blob([markdown], { type: 'text/plain' }));
  // Safari lets a page copy only during the click, so the clipboard is handed the promise.
  await navigator.clipboard.write([new ClipboardItem({ 'text/plain': brief })]);
  return ['The brief is on the clipboard.'];
};

const savePatch: Export = async (path, fileName) => {
  const { patch, edits, left_out, line_endings_unknown } = await api<SessionPatch>(`${path}/patch`);
  if (patch !== '') download(`${fileName}.patch`, new Blob([patch]));
  return [
    patch === '' ? 'There is no change to save.' : `Saved ${counted(edits, 'edit')}.`,
    ...left_out,
    ...line_endings_unknown.map((file) => `The line endings of \`${file}\` are not known, and are taken to be LF.`),
  ];
};

const savePage: Export = async (path, fileName) => {
  download(`${fileName}.html`, await (await request(`${path}/html`)).blob());
  return [];
};

export function Exports({ map: { session, files } }: { map: SessionMap }): JSX.Element {
  const [notes, setNotes] = useState<readonly Note[]>([]);
  const item = (label: string, detail: string, act: Export): JSX.Element => {
    const onClick = (): Promise<void> =>
      act(sessionPath(session.session_id), session.native_id).then(setNotes, (error: Error) =>
        setNotes([error.message]),
      );
    return (
      <button type="button" class="row" onClick={onClick}>
        {label} <span class="facts">{detail}</span>
      </button>
    );
  };
  return (
    <>
      {item('Copy the brief', 'For a colleague or another agent to go on from', copyBrief)}
      {files.length > 0 && item('Save the patch', 'Its edits, for git apply', savePatch)}
      {item('Save as a page', 'One HTML file that needs no server', savePage)}
      <div class="menu-text" role="status">
        {notes.map((note) =>
          typeof note === 'string' ? (
            <Sentence key={note} text={note} />
          ) : (
            <p key={note.seq}>
              Left out{' '}
              <a class="to-entry" href={changed({ at: note.seq, show: null, file: null })}>
                #{note.seq}
              </a>{' '}
              <code>{safeLine(note.path)}</code>: {note.reason}.
            </p>
          ),
        )}
      </div>
    </>
  );
}
