import { SearchX } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { counted } from '../../../display/format.js';
import { titleOf } from '../../../display/session-label.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { TranscriptEntry } from '../../../query/sessions/results.js';
import type { FileChange, FileChanges } from '../../../query/viewer/files.js';
import { splitPath } from '../../look/split-path.js';
import { FoldedEntry } from '../../transcript/step.js';
import { MoreButton, Segments } from '../parts/buttons.js';
import { useFilters } from '../parts/filters.js';
import { Time } from '../parts/labels.js';
import { Notice, Show } from '../parts/notice.js';
import { changed, link, navigate, sessionPath, useParameters } from '../state/address.js';
import { useApi, useLimit } from '../state/load.js';
import { sourceLabel } from '../state/server.js';

const ORDERS = [
  { value: '', label: 'Latest first' },
  { value: 'oldest', label: 'Oldest first' },
];
/** Longer diffs start folded. */
const OPEN_LINES = 120;

export function FileHistory({ path }: { path: string }): JSX.Element {
  const { order = '' } = useParameters();
  const filters = useFilters();
  const [limit, showMore] = useLimit(20, filters);
  const loaded = useApi<FileChanges>('/changes', { path, ...filters, limit });
  const { changes = [], more = false } = loaded.data ?? {};
  const sessions = new Set(changes.map(({ session_id }) => session_id)).size;
  const edits = changes.flatMap((change) => change.edits).length;
  const moreButton = more && <MoreButton onClick={showMore} />;
  return (
    <>
      <header class="item-head">
        <div>
          <h1 class="two-lines">{splitPath(path).name}</h1>
          <p class="facts two-lines">
            <span>{safeLine(path)}</span>
            {edits > 0 && (
              <span>{`${counted(edits, 'change')} in ${more ? 'the latest ' : ''}${counted(sessions, 'session')}`}</span>
            )}
          </p>
        </div>
        <Segments
          label="Order"
          choices={ORDERS}
          value={order}
          onChange={(value) => navigate(changed({ order: value }))}
        />
      </header>
      <div class="item-body" tabIndex={-1}>
        <Show loaded={loaded}>
          {() => (
            <>
              {order && moreButton}
              <ol class="timeline">
                {(order ? changes.toReversed() : changes).map((change) => (
                  <Change key={change.edits[0].entry_id} change={change} />
                ))}
              </ol>
              {!order && moreButton}
              {edits === 0 && !more && (
                <Notice icon={SearchX} title="No change to this file was found">
                  <p>Loosen the filters, or pick a file from the list.</p>
                </Notice>
              )}
            </>
          )}
        </Show>
      </div>
    </>
  );
}

function Change({ change }: { change: FileChange }): JSX.Element {
  const { session_id, source, asked, edits } = change;
  return (
    <li>
      <p class="facts clip">
        <Time at={edits[0].occurred_at} full />
        <span>{sourceLabel(source)}</span>
        <a href={link(sessionPath(session_id), { at: edits[0].entry_id })}>{titleOf(change)}</a>
      </p>
      {asked !== null && <blockquote class="asked">{safeLine(asked)}</blockquote>}
      {edits.map((edit) => (
        <Edit key={edit.entry_id} edit={edit} />
      ))}
    </li>
  );
}

function Edit({ edit }: { edit: TranscriptEntry }): JSX.Element {
  const [open, setOpen] = useState((edit.lines_added ?? 0) + (edit.lines_removed ?? 0) <= OPEN_LINES);
  return <FoldedEntry entry={edit} open={open} onToggle={setOpen} />;
}
