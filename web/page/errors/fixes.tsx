import { Bug, SearchX } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { NOTHING_FOUND } from '../../../display/findings.js';
import type { FixResult } from '../../../query/commands/results.js';
import { useFilters } from '../parts/filters.js';
import { Notice, Show } from '../parts/notice.js';
import { link, navigate, sessionPath, useParameters } from '../state/address.js';
import { api } from '../state/api.js';
import { onKeys } from '../state/keys.js';
import { useLoad } from '../state/load.js';
import { errorLink } from './error-link.js';
import { FixCard } from './fix-card.js';

const MOST_FIXES = 5;

export function Fixes(): JSX.Element {
  const { q, last, error: inAddress = '' } = useParameters();
  const filters = useFilters();
  // The address has only the ends of a long log.
  const error: string = history.state?.log ?? inAddress;
  const [draft, setDraft] = useState(error);
  useLayoutEffect(() => setDraft(error), [error]);
  const lookUp = (log: string): void => navigate(errorLink(log, { q, ...filters }), { log });
  const parameters = { ...filters, limit: MOST_FIXES };
  const loaded = useLoad(
    error.trim() ? (signal) => api<FixResult>('/fixes', { parameters, body: { error }, signal }) : null,
    [error, filters],
  );
  return (
    <>
      <header class="item-head error-form">
        <textarea
          aria-label="An error, or a whole log"
          placeholder="Paste an error, or a whole log"
          spellcheck={false}
          value={draft}
          onInput={({ currentTarget: { value }, inputType }) =>
            (inputType === 'insertFromPaste' ? lookUp : setDraft)(value)
          }
          onKeyDown={onKeys({ 'Mod+Enter': () => lookUp(draft) })}
        />
        <button type="button" class="button primary" disabled={draft.trim() === ''} onClick={() => lookUp(draft)}>
          Find the fix
        </button>
      </header>
      {error.trim() ? (
        <div class="item-body" tabIndex={-1} aria-busy={loaded.loading}>
          <Show loaded={loaded}>
            {({ fixes }) =>
              fixes.length > 0 ? (
                fixes.map((fix) => <FixCard key={fix.entry_id} fix={fix} />)
              ) : (
                <NoFix error={error} last={last} />
              )
            }
          </Show>
        </div>
      ) : (
        <Notice icon={Bug} title="How was it fixed last time?">
          <p>
            Pick an error from the list, or paste one. You get the command that failed, the edits that followed, and the
            run that passed.
          </p>
        </Notice>
      )}
    </>
  );
}

function NoFix({ error, last }: { error: string; last: string | undefined }): JSX.Element {
  return (
    <Notice icon={SearchX} title={NOTHING_FOUND.fix}>
      {last && <a href={sessionPath(last)}>Open its latest failure</a>}
      <a href={link('/sessions', { q: error.trim().slice(0, 300) })}>Search all sessions for its words</a>
    </Notice>
  );
}
