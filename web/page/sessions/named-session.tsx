// A query that is a session's id, a part of one, or a link to it.
import type { JSX } from 'preact';
import { titleOf } from '../../../display/session-label.js';
import type { SessionLabel } from '../../../query/sessions/results.js';
import { Origin } from '../parts/labels.js';
import { Row } from '../parts/list.js';
import { sessionPath } from '../state/address.js';
import { type Loaded, useApi } from '../state/load.js';
import { LiveBadge } from './live-badge.js';
import type { RowLinks } from './session-rows.js';

/** One word that no language has: with a digit or a colon, or the length of a short id in hexadecimal. */
const LIKE_AN_ID = /^(?=.*[\d:]|[a-f]{8})[\w:/.?=&%#@~+-]{4,500}$/;
/** Such as a year or the code of a lint, which can be the end of an id by chance. */
const TOO_SHORT_TO_BE_SURE = /^[\da-f]{1,6}$/;

function idIn(query: string): string | undefined {
  const word = query.trim().replace(/^["'`]|["'`]$/g, '');
  if (!LIKE_AN_ID.test(word)) return undefined;
  return /^https?:\/\/[^/]+\/sessions\/([^/?#]+)/.exec(word)?.[1] ?? word;
}

/** The filters do not bind it: an id says more than they do. */
export function useNamedSession(query: string): Loaded<{ session: SessionLabel | null }> {
  const id = idIn(query);
  return useApi(id === undefined ? null : `${sessionPath(id)}/label`);
}

export function NamedSession({
  session,
  query,
  openId,
  linkTo,
}: { session: SessionLabel; query: string } & RowLinks): JSX.Element {
  const { session_id } = session;
  return (
    <>
      <p class="rows-note">The session with this id</p>
      <Row
        href={linkTo(session_id)}
        current={session_id === openId}
        class={TOO_SHORT_TO_BE_SURE.test(query.trim()) ? '' : 'sure'}
      >
        <p class="row-title">
          <span class="clip">{titleOf(session)}</span>
          <LiveBadge id={session_id} />
        </p>
        <p class="facts clip">
          <Origin of={session} />
        </p>
      </Row>
    </>
  );
}
