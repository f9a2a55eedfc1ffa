import { ClipboardPaste, GraduationCap, SearchX } from 'lucide-preact';
import type { JSX } from 'preact';
import { counted } from '../../../display/format.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { RecurringError } from '../../../query/viewer/errors.js';
import { usePaste } from '../files/paste.js';
import { MoreButton } from '../parts/buttons.js';
import { Filters, useFilters } from '../parts/filters.js';
import { Time, useTitle } from '../parts/labels.js';
import { List, Row } from '../parts/list.js';
import { Notice, Show } from '../parts/notice.js';
import { Split } from '../parts/split.js';
import { useSteadyOrder } from '../parts/steady-order.js';
import { useParameters } from '../state/address.js';
import { useApi } from '../state/load.js';
import { useShown } from '../state/place.js';
import { ErrorForm, focusErrorField, lookUp } from './error-form.js';
import { opening } from './error-link.js';
import { Fixes } from './fixes.js';
import { Lessons } from './lessons.js';

const MOST_ERRORS = 2000;
const LONGEST_FILTER = 200;

export function ErrorsView(): JSX.Element {
  const { error = '', show, editing } = useParameters();
  useTitle('Errors');
  // A paste is a whole error, wherever it lands. Only a short line for the list's filter is left to that.
  usePaste((text, field) => {
    if (field instanceof HTMLInputElement && text.length <= LONGEST_FILTER && !text.trim().includes('\n')) return false;
    lookUp(text);
    return true;
  });
  return (
    <Split title="Errors" list={<ErrorList />} back={Boolean(error || show || editing) && opening({})}>
      <ErrorForm />
      {error.trim() ? <Fixes key={error} error={error} /> : <Lessons />}
    </Split>
  );
}

function ErrorList(): JSX.Element {
  const { q = '', error: open } = useParameters();
  const filters = useFilters();
  const [limit, showMore] = useShown('errors', [q, filters], 100);
  const loaded = useApi<RecurringError[]>('/errors', { ...filters, limit: MOST_ERRORS });
  const words = q.toLowerCase().split(/\s+/);
  const all = useSteadyOrder(loaded.data ?? [], ({ key }) => key, filters);
  const errors = all.filter(({ error, command }) =>
    words.every((word) => `${error} ${command}`.toLowerCase().includes(word)),
  );
  return (
    <List searchLabel="Filter the errors" filters={<ListTools />} loading={loaded.loading}>
      <Show loaded={loaded}>
        {() => (
          <>
            {errors.length > 0 && <p class="rows-note">Errors of failed commands, most widespread first</p>}
            {errors.slice(0, limit).map((row) => (
              <ErrorRow key={row.key} row={row} current={row.error === open} />
            ))}
            {errors.length > limit && <MoreButton onClick={showMore} />}
            {errors.length === 0 && (
              <Notice icon={SearchX} title="No failed command matches">
                <p>Loosen the filters, or paste an error to look for its fix.</p>
                {q.trim() !== '' && <a href={opening({ error: q })}>Look for a fix for these words</a>}
              </Notice>
            )}
          </>
        )}
      </Show>
    </List>
  );
}

function ListTools(): JSX.Element {
  return (
    <>
      <Filters />
      <div class="error-tools">
        <a class="button" href={opening({ show: 'lessons' })}>
          <GraduationCap /> Lessons
        </a>
        <a class="button" href={opening({ show: 'paste' })} onClick={focusErrorField}>
          <ClipboardPaste /> Paste an error
        </a>
      </div>
    </>
  );
}

function ErrorRow({ row, current }: { row: RecurringError; current: boolean }): JSX.Element {
  const { error, command, entry_id, failures, sessions } = row;
  return (
    <Row href={opening({ error, last: entry_id })} current={current} place={row.key}>
      <p class="row-title">
        <code class="two-lines error-line">{safeLine(error)}</code>
        <Time at={row.occurred_at} />
      </p>
      <p class="facts clip">
        <span class="removed">{failures === 1 ? 'Once' : `${failures}× in ${counted(sessions, 'session')}`}</span>
        {command !== null && <span>{safeLine(command)}</span>}
      </p>
    </Row>
  );
}
