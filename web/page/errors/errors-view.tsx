import { ClipboardPaste, SearchX } from 'lucide-preact';
import type { JSX } from 'preact';
import { counted } from '../../../display/format.js';
import { safeLine } from '../../../pipeline/text/safe-text.js';
import type { RecurringError } from '../../../query/viewer/errors.js';
import { MoreButton } from '../parts/buttons.js';
import { Filters, useFilters } from '../parts/filters.js';
import { Time, useTitle } from '../parts/labels.js';
import { List, Row } from '../parts/list.js';
import { Notice, Show } from '../parts/notice.js';
import { Split } from '../parts/split.js';
import { changed, useParameters } from '../state/address.js';
import { useApi, useLimit } from '../state/load.js';
import { Fixes } from './fixes.js';

const MOST_ERRORS = 2000;

export function ErrorsView(): JSX.Element {
  const { error, paste } = useParameters();
  useTitle('Errors');
  return (
    <Split
      title="Errors"
      list={<ErrorList />}
      back={(error ?? paste) !== undefined && changed({ error: null, last: null, paste: null })}
    >
      <Fixes />
    </Split>
  );
}

function ErrorList(): JSX.Element {
  const { q = '', error: open } = useParameters();
  const filters = useFilters();
  const [limit, showMore] = useLimit(100, [q, filters]);
  const loaded = useApi<RecurringError[]>('/errors', { ...filters, limit: MOST_ERRORS });
  const words = q.toLowerCase().split(/\s+/);
  const errors = (loaded.data ?? []).filter(({ error, command }) =>
    words.every((word) => `${error} ${command}`.toLowerCase().includes(word)),
  );
  return (
    <List searchLabel="Filter the errors" filters={<Filters />} loading={loaded.loading}>
      <a class="button paste" href={changed({ paste: 1 })}>
        <ClipboardPaste /> Paste an error
      </a>
      <Show loaded={loaded}>
        {() => (
          <>
            {errors.length > 0 && <p class="rows-note">Errors of failed commands, most widespread first</p>}
            {errors.slice(0, limit).map((row) => (
              <ErrorRow key={row.entry_id} row={row} current={row.error === open} />
            ))}
            {errors.length > limit && <MoreButton onClick={showMore} />}
            {errors.length === 0 && (
              <Notice icon={SearchX} title="No failed command matches">
                <p>Loosen the filters, or paste an error to look for its fix.</p>
              </Notice>
            )}
          </>
        )}
      </Show>
    </List>
  );
}

function ErrorRow({ row, current }: { row: RecurringError; current: boolean }): JSX.Element {
  const { error, command, entry_id, failures, sessions } = row;
  return (
    <Row href={changed({ error, last: entry_id, paste: null })} current={current}>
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
