import { SearchX } from 'lucide-preact';
import type { ComponentChild, JSX } from 'preact';
import { kindName } from '../../../display/entry-label.js';
import { hitMarks, NOTHING_FOUND, otherQueries } from '../../../display/findings.js';
import { counted } from '../../../display/format.js';
import { titleOf } from '../../../display/session-label.js';
import { safeText } from '../../../pipeline/text/safe-text.js';
import type { SearchHit, SearchResult } from '../../../query/search-result.js';
import type { SearchMatch } from '../../../search/match.js';
import { MoreButton } from '../parts/buttons.js';
import { Origin, Time } from '../parts/labels.js';
import { Row } from '../parts/list.js';
import { Notice } from '../parts/notice.js';
import { useSteadyOrder } from '../parts/steady-order.js';
import { changed, useParameters } from '../state/address.js';
import { LiveBadge } from './live-badge.js';
import type { RowLinks, RowsProps } from './session-rows.js';

export function Hits({ result, selection, showMore, ...rows }: RowsProps<SearchResult>): JSX.Element {
  const { total } = result;
  const hits = useSteadyOrder(result.hits, ({ session_id }) => session_id, selection);
  const [other] = otherQueries(result);
  const correction = other && (
    <span>
      {other.lead} <a href={changed({ q: other.query })}>{other.query}</a>
    </span>
  );
  if (total === 0) {
    return (
      <Notice icon={SearchX} title={NOTHING_FOUND.sessions}>
        <p>{correction || 'Try fewer words, or loosen the filters.'}</p>
      </Notice>
    );
  }
  return (
    <>
      <p class="rows-note" role="status">
        {counted(total, 'session')} {correction}
      </p>
      {hits.map((hit) => (
        <Hit key={hit.session_id} hit={hit} {...rows} />
      ))}
      {total > hits.length && <MoreButton onClick={showMore} />}
    </>
  );
}

/** The session with its best match, and under it the other matches. */
function Hit({ hit, openId, linkTo }: { hit: SearchHit } & RowLinks): JSX.Element {
  const { at, q = '' } = useParameters();
  const [best, ...others] = hit.matches;
  const open = others.find(({ entry_id }) => entry_id === at) ?? best;
  // These are the words as the session spells them, which the query may not.
  const words = hit.matches.flatMap(({ snippet, highlights }) =>
    highlights.map((span) => snippet.slice(...span).toLowerCase()),
  );
  // The query's `busy` is marked by itself too, though the snippets only have it in `SQLITE_BUSY`.
  const parts = q
    .toLowerCase()
    .split(/[^\p{L}\p{N}_]+/u)
    .filter((part) => part.length > 3 && words.some((word) => word.includes(part)));
  const rowOf = (match: SearchMatch | undefined) => ({
    href: linkTo(hit.session_id, { at: match?.entry_id, mark: [...new Set([...words, ...parts])].join('\n') }),
    current: hit.session_id === openId && match === open,
  });
  // A row has room for one, and the last says most.
  const mark = hitMarks(hit).at(-1);
  return (
    <div class="hit" data-place={hit.session_id}>
      <Row {...rowOf(best)}>
        <p class="row-title">
          <span class="clip">{titleOf(hit)}</span>
          {mark && <span class="badge">{mark}</span>}
          <LiveBadge id={hit.session_id} />
          <Time at={hit.updated_at} />
        </p>
        <p class="facts clip">
          <Origin of={hit} />
        </p>
        {best && <Snippet match={best} />}
      </Row>
      {others.map((match) => (
        <Row key={match.entry_id} class="match" {...rowOf(match)}>
          <Snippet match={match} />
        </Row>
      ))}
    </div>
  );
}

/** So much is kept before the first word, which would else fall past the two lines that are shown. */
const LEAD_CHARACTERS = 32;

function Snippet({ match: { kind, snippet, highlights } }: { match: SearchMatch }): JSX.Element {
  const first = highlights[0]?.[0] ?? 0;
  let end = first > LEAD_CHARACTERS ? Math.min(first, snippet.indexOf(' ', first - LEAD_CHARACTERS) + 1 || first) : 0;
  const parts: ComponentChild[] = [end > 0 && '…'];
  for (const [from, to] of highlights) {
    parts.push(safeText(snippet.slice(end, from)), <mark>{safeText(snippet.slice(from, to))}</mark>);
    end = to;
  }
  return (
    <p class="snippet two-lines">
      <small>{kindName(kind)}</small> {parts}
      {safeText(snippet.slice(end))}
    </p>
  );
}
