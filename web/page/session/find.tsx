import { ChevronDown, ChevronUp } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { grouped } from '../../../display/format.js';
import type { MappedEntry, SessionMap } from '../../../query/viewer/session-map.js';
import type { Matches } from '../../transcript/find-matches.js';
import { IconButton } from '../parts/buttons.js';
import { focusField, SearchField } from '../parts/search-field.js';
import { changed, sessionPath, useParameters } from '../state/address.js';
import { api } from '../state/api.js';
import { useKeys } from '../state/keys.js';
import { useLoad } from '../state/load.js';
import { useLiveRevision } from '../state/server.js';
import { beyond } from './order.js';
import type { Reading } from './use-reading.js';

interface FindProps {
  readonly map: SessionMap;
  /** Those that the filter keeps. */
  readonly places: readonly MappedEntry[];
  readonly reading: Reading;
}

/** The browser's own search would miss what is folded or not drawn, so the server counts the matches of each entry. */
export function Find({ map, places, reading }: FindProps): JSX.Element {
  const { session_id } = map.session;
  const { target, position, goTo } = reading;
  const input = useRef<HTMLInputElement>(null);
  const { find = '' } = useParameters();
  const load = async (signal: AbortSignal): Promise<{ text: string; matches: Matches }> => ({
    text: find,
    matches: await api<Matches>(`${sessionPath(session_id)}/find`, { parameters: { q: find }, signal }),
  });
  const { data, error } = useLoad(find.trim() ? load : null, find, useLiveRevision(session_id));
  const countIn = (id: string): number => data?.matches[id] ?? 0;
  const sum = (some: readonly MappedEntry[]): number => some.reduce((all, { entry_id }) => all + countIn(entry_id), 0);
  const holders = places.filter(({ entry_id }) => countIn(entry_id) > 0);
  const total = sum(holders);
  const index = holders.findIndex(({ entry_id }) => entry_id === target?.id);
  const current = index >= 0 ? target?.match : undefined;

  /** The first match from the entry that is being read on, or the last before it. */
  const goToNearest = (direction: 1 | -1, fromHere: boolean): void => {
    const here = fromHere ? holders.find(({ entry_id }) => entry_id === position) : undefined;
    const place = here ?? beyond(map, holders, position, direction) ?? holders.at(direction > 0 ? 0 : -1);
    if (place) goTo({ id: place.entry_id, match: direction > 0 ? 0 : countIn(place.entry_id) - 1 });
  };
  const isAnswered = find.trim() === '' || data?.text === find;
  useEffect(() => {
    if (isAnswered && reading.isNewFind(find)) goToNearest(1, true);
  }, [find, isAnswered, places]);

  const step = (direction: 1 | -1) => (): void => {
    // Its answer takes the reader to the first match.
    if (!isAnswered) return;
    const isOnMatch = target !== undefined && current !== undefined && target.id === position;
    const match = (current ?? 0) + direction;
    if (isOnMatch && match >= 0 && match < countIn(target.id)) goTo({ id: target.id, match });
    else goToNearest(direction, !isOnMatch && direction > 0);
  };
  const [next, previous] = [step(1), step(-1)];
  useKeys({
    'Mod+f': () => focusField(input.current),
    F3: next,
    'Mod+g': next,
    'Shift+F3': previous,
    'Mod+G': previous,
  });

  const number = current === undefined ? 0 : Math.min(total, sum(holders.slice(0, index)) + current + 1);
  const shown = new Set(holders);
  const hidden = map.places.filter((place) => countIn(place.entry_id) > 0 && !shown.has(place));
  const firstHidden = beyond(map, hidden, position, 1) ?? hidden[0];
  const hiddenCount = sum(hidden);
  return (
    <>
      <div class="find">
        <SearchField
          name="find"
          label="Find in session"
          inputRef={input}
          keys={{ Enter: next, 'Shift+Enter': previous }}
        >
          {data && (
            <>
              <span role="status" class={total + hiddenCount === 0 ? 'removed' : ''}>
                {total + hiddenCount === 0 ? 'No match' : `${grouped(number)}/${grouped(total)}`}
              </span>
              <IconButton icon={ChevronUp} label="Previous match" disabled={total === 0} onClick={previous} />
              <IconButton icon={ChevronDown} label="Next match" disabled={total === 0} onClick={next} />
            </>
          )}
        </SearchField>
      </div>
      {error && <p class="find-note removed">{error.message}</p>}
      {firstHidden && (
        <p class="find-note" role="status">
          {hiddenCount === 1 ? '1 match is in an entry' : `${grouped(hiddenCount)} matches are in entries`} that the
          filter hides.{' '}
          <a class="to-entry" href={changed({ show: null, file: null, at: firstHidden.entry_id })}>
            Show all entries
          </a>
        </p>
      )}
    </>
  );
}
