import { SearchX } from 'lucide-preact';
import type { JSX } from 'preact';
import { counted } from '../../../display/format.js';
import { titleOf } from '../../../display/session-label.js';
import { withEllipsis } from '../../../pipeline/text/ellipsis.js';
import { safeLine, safeText } from '../../../pipeline/text/safe-text.js';
import { EXCERPTS } from '../../../query/excerpts.js';
import type { TranscriptEntry } from '../../../query/sessions/results.js';
import type { FileChange, FileChanges } from '../../../query/viewer/files.js';
import { splitPath } from '../../look/split-path.js';
import { FoldedEntry } from '../../transcript/step.js';
import { MoreButton, Segments } from '../parts/buttons.js';
import { useFilters } from '../parts/filters.js';
import { Origin, Time } from '../parts/labels.js';
import { Notice, Show } from '../parts/notice.js';
import { changed, navigate, useParameters } from '../state/address.js';
import { useApi } from '../state/load.js';
import { usePlace, useShown } from '../state/place.js';
import { useScrollPlace } from '../state/scroll-place.js';
import { EntryLink, Excerpt, entryLink } from './excerpt.js';
import { FilterNote } from './filter-note.js';
import { KeptUnfolded } from './kept-unfolded.js';
import { opening } from './links.js';
import { OneFieldForm } from './one-field-form.js';

const ORDERS = [
  { value: '', label: 'Latest first' },
  { value: 'oldest', label: 'Oldest first' },
];
const LINE_NUMBERS = { pattern: String.raw`\s*\d+(-\d+)?\s*`, title: 'A line, or the first and the last: 40-60' };
/** Longer diffs start folded. */
const OPEN_LINES = 120;

/** A title can be a whole prompt, and stands above each change. */
const TITLE_CHARACTERS = 70;

export function FileHistory({ path }: { path: string }): JSX.Element {
  const { order = '' } = useParameters();
  const filters = useFilters();
  const [limit, showMore] = useShown('changes', [path, filters], 20);
  const loaded = useApi<FileChanges>('/changes', { path, ...filters, limit });
  const box = useScrollPlace('changes', [path, filters, order], !loaded.loading);
  const { changes = [], more = false } = loaded.data ?? {};
  const sessions = new Set(changes.map(({ session_id }) => session_id)).size;
  const edits = changes.flatMap((change) => change.edits).length;
  const moreButton = more && <MoreButton onClick={showMore} />;
  return (
    <>
      <header class="item-head file-head">
        <div>
          <h1 class="two-lines">{splitPath(path).name}</h1>
          <p class="facts">
            <span>{safeLine(path)}</span>
            {edits > 0 && (
              <span>{`${counted(edits, 'change')} in ${more ? 'the latest ' : ''}${counted(sessions, 'session')}`}</span>
            )}
          </p>
        </div>
        <OneFieldForm
          label="Lines"
          placeholder="42 or 40-60"
          action="Why?"
          format={LINE_NUMBERS}
          onSubmit={(lines) => navigate(opening({ why: `${path}:${lines}` }))}
        />
        <Segments
          label="Order"
          choices={ORDERS}
          value={order}
          onChange={(value) => navigate(changed({ order: value }))}
        />
      </header>
      <div ref={box} class="item-body file-history" tabIndex={-1} aria-busy={loaded.loading}>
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
                  <FilterNote text="Other sessions may have changed it." />
                  <p>Pick a file from the list.</p>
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
  const { session_id, asked, edits } = change;
  const [{ seq, entry_id, occurred_at }] = edits;
  const place = { session_id, seq, entry_id };
  return (
    <li data-place={entry_id}>
      <p class="facts">
        <Time at={occurred_at} full />
        <Origin of={change} />
        <span>
          <a href={entryLink(place)} title={titleOf(change)}>
            {withEllipsis(titleOf(change), TITLE_CHARACTERS)}
          </a>
        </span>
        <EntryLink of={place} />
      </p>
      {asked !== null && (
        <Excerpt text={asked} most={EXCERPTS.asked} near={place} name="prompt">
          {(text) => <blockquote class="asked">{safeText(text)}</blockquote>}
        </Excerpt>
      )}
      {edits.map((edit) => (
        <Edit key={edit.entry_id} edit={edit} />
      ))}
    </li>
  );
}

function Edit({ edit }: { edit: TranscriptEntry }): JSX.Element {
  const [open, setOpen] = usePlace(
    `open ${edit.entry_id}`,
    null,
    (edit.lines_added ?? 0) + (edit.lines_removed ?? 0) <= OPEN_LINES,
  );
  return (
    <KeptUnfolded entry={edit.entry_id}>
      <FoldedEntry entry={edit} open={open} onToggle={setOpen} />
    </KeptUnfolded>
  );
}
