import { MessagesSquare } from 'lucide-preact';
import type { JSX } from 'preact';
import { kindName } from '../../../display/entry-label.js';
import { grouped } from '../../../display/format.js';
import { ENTRY_KINDS } from '../../../pipeline/kinds.js';
import type { ListResult } from '../../../query/sessions/results.js';
import { MAX_QUERY } from '../../../search/text/query-limit.js';
import { targetIn } from '../files/why-target.js';
import { Filters, ParameterSelect, useFilters } from '../parts/filters.js';
import { useTitle } from '../parts/labels.js';
import { List } from '../parts/list.js';
import { Notice, Show } from '../parts/notice.js';
import { Split } from '../parts/split.js';
import { SessionView } from '../session/session-view.js';
import { address, link, type Parameters, sessionPath, useParameters } from '../state/address.js';
import { useApi, useLoad } from '../state/load.js';
import { useShown } from '../state/place.js';
import { useLiveRevision } from '../state/server.js';
import { useStore } from '../state/store.js';
import { Hits } from './hits.js';
import { NamedSession, useNamedSession } from './named-session.js';
import { searchAsTyped } from './search-as-typed.js';
import { SessionRows } from './session-rows.js';

const KINDS = ENTRY_KINDS.map((kind) => ({ value: kind, label: kindName(kind) }));

export function SessionsView(): JSX.Element {
  const id = sessionIdIn(useStore(address));
  const { q, kind, sort } = useParameters();
  const selection = { q, ...useFilters(), kind, sort };
  useTitle(id === null ? q || 'Sessions' : null);
  return (
    <Split
      title="Sessions"
      list={<SessionList selection={selection} openId={id} />}
      back={id !== null && link('/sessions', selection)}
    >
      {id === null ? <Start /> : <SessionView key={id} id={id} />}
    </Split>
  );
}

function sessionIdIn({ pathname }: URL): string | null {
  // Unlike `decodeURIComponent`, this takes a stray percent sign.
  const encoded = pathname.split('/')[2]?.replace(/[+&]/g, encodeURIComponent) ?? '';
  return new URLSearchParams(`id=${encoded}`).get('id') || null;
}

function SessionList({ selection, openId }: { selection: Parameters; openId: string | null }): JSX.Element {
  const { q, sort, ...filters } = selection;
  const query = String(q ?? '');
  const searching = query.trim() !== '';
  const [limit, showMore] = useShown('list', selection, searching ? 20 : 100);
  const sessions = useApi<ListResult>(searching ? null : '/sessions', { ...filters, sort, limit }, useLiveRevision());
  const found = useLoad(searching ? (signal) => searchAsTyped(query, { ...filters, limit }, signal) : null, [
    selection,
    limit,
  ]);
  const named = useNamedSession(query);
  const session = !named.loading && named.data?.session;
  const why = targetIn(query);
  const rows = {
    selection,
    openId,
    showMore,
    linkTo: (id: string, place?: Parameters) => link(sessionPath(id), { ...selection, ...place }),
  };
  return (
    <List
      searchLabel="Search all sessions"
      loading={sessions.loading || found.loading || named.loading}
      selection={selection}
      filters={
        <Filters>
          <ParameterSelect name="kind" label="Kind of entry" none="Any kind" choices={KINDS} />
        </Filters>
      }
    >
      {session && <NamedSession session={session} query={query} {...rows} />}
      {why !== null && !session && (
        <p class="rows-note">
          <a class="clip" href={link('/files', { q: why, why })}>
            See the turns behind {why}
          </a>
        </p>
      )}
      {query.length > MAX_QUERY && (
        <p class="rows-note">Only the first {grouped(MAX_QUERY)} characters are searched for.</p>
      )}
      {searching ? (
        <Show loaded={found}>{(result) => (result.total > 0 || !session) && <Hits result={result} {...rows} />}</Show>
      ) : (
        <Show loaded={sessions}>{(result) => <SessionRows result={result} {...rows} />}</Show>
      )}
    </List>
  );
}

function Start(): JSX.Element {
  return (
    <Notice icon={MessagesSquare} title="Open a session, or search them all">
      <p>Search finds prompts, answers, commands, output and diffs.</p>
      <dl class="pairs">
        <dt>
          <code>why did the pool run out</code>
        </dt>
        <dd>Words, or a whole question</dd>
        <dt>
          <code>"connection refused"</code>
        </dt>
        <dd>An exact phrase</dd>
        <dt>
          <code>kafka OR rabbit*</code>
        </dt>
        <dd>Either; a word’s start</dd>
        <dt>
          <code>timeout NOT docker</code>
        </dt>
        <dd>Without a word</dd>
        <dt>
          <code>4f9c21ab</code>
        </dt>
        <dd>A session’s id, or its link</dd>
      </dl>
      <p class="hint">
        <kbd>/</kbd> to search, <kbd>J</kbd> to open the first session, <kbd>?</kbd> for all keys
      </p>
    </Notice>
  );
}
