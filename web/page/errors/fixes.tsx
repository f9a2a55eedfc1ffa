import { SearchX } from 'lucide-preact';
import type { JSX } from 'preact';
import { NOTHING_FOUND } from '../../../display/findings.js';
import type { FixResult } from '../../../query/commands/results.js';
import { FilterNote } from '../files/filter-note.js';
import { MoreButton } from '../parts/buttons.js';
import { useFilters } from '../parts/filters.js';
import { Notice, Show } from '../parts/notice.js';
import { link, sessionPath, useParameters } from '../state/address.js';
import { api } from '../state/api.js';
import { useLoad } from '../state/load.js';
import { useShown } from '../state/place.js';
import { useScrollPlace } from '../state/scroll-place.js';
import { FixCard } from './fix-card.js';

export function Fixes({ error }: { error: string }): JSX.Element {
  const filters = useFilters();
  const [limit, showMore] = useShown('fixes', [error, filters], 5);
  const parameters = { ...filters, limit };
  const loaded = useLoad(
    (signal) => api<FixResult>('/fixes', { parameters, body: { error }, signal }),
    [error, parameters],
  );
  const box = useScrollPlace('fixes', [error, filters], !loaded.loading);
  return (
    <div ref={box} class="item-body" tabIndex={-1} aria-busy={loaded.loading}>
      <Show loaded={loaded}>
        {({ fixes }) => (
          <>
            {fixes.map((fix) => (
              <FixCard key={fix.entry_id} fix={fix} />
            ))}
            {fixes.length === 0 && <NoFix error={error} />}
            {fixes.length === limit && <MoreButton onClick={showMore} />}
          </>
        )}
      </Show>
    </div>
  );
}

function NoFix({ error }: { error: string }): JSX.Element {
  const { last } = useParameters();
  return (
    <Notice icon={SearchX} title={NOTHING_FOUND.fix}>
      <FilterNote text="Other sessions may have one." />
      {last && <a href={sessionPath(last)}>Open its latest failure</a>}
      <a href={link('/sessions', { q: error.trim().slice(0, 300) })}>Search all sessions for its words</a>
    </Notice>
  );
}
