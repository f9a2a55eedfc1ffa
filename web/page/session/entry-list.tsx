import { ArrowDown } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import type { MappedEntry, SessionMap } from '../../../query/viewer/session-map.js';
import { Entry } from '../../transcript/entry.js';
import { WholePartsContext } from '../../transcript/scroller.js';
import { Sentence } from '../parts/notice.js';
import { changed } from '../state/address.js';
import { onKeys } from '../state/keys.js';
import { usePlace } from '../state/place.js';
import { useIsLive } from '../state/server.js';
import { EntryActions } from './entry-actions.js';
import { revealMatch, useMarks } from './marks.js';
import { useEntries } from './use-entries.js';
import { useJump } from './use-jump.js';
import type { Anchor, Reading } from './use-reading.js';

interface EntryListProps {
  readonly map: SessionMap;
  /** Those that the filter keeps. */
  readonly places: readonly MappedEntry[];
  readonly reading: Reading;
  readonly pattern: RegExp | null;
  /** Every step starts open. */
  readonly unfolded: boolean;
}

/** Room above the entry that is jumped to. */
const MARGIN = 40;
/** The reader who is this near to the end is at it: what lies below is padding. */
const END_SLACK = 48;

function isAtEnd(box: HTMLElement | null): boolean {
  return box !== null && box.scrollHeight - box.scrollTop - box.clientHeight <= END_SLACK;
}

/** Draws only the entries that are in view, and fetches only their pieces of the session. */
export function EntryList({ map, places, reading, pattern, unfolded }: EntryListProps): JSX.Element {
  const sessionId = map.session.session_id;
  const { goal, target } = reading;
  const box = useRef<HTMLElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const { entryAt, error } = useEntries(map);
  // By an entry's id, or by that and the name of one of its long parts.
  const [folds, setFolds] = usePlace<Readonly<Record<string, boolean>>>('unfolded', sessionId, {});
  const indexes = useMemo(() => new Map(places.map(({ entry_id }, n) => [entry_id, n])), [places]);
  const indexOf = (id: string): number => indexes.get(id) ?? 0;
  const jump = useJump(box, list, indexOf);
  useMarks(box, pattern, target);

  /** Undefined until the list has reached its first goal. */
  const anchor = useRef<Anchor>(undefined);
  const [awayFromEnd, setAwayFromEnd] = useState(false);
  const hold = (next: Anchor, position: string): void => {
    anchor.current = next;
    jump.to(next);
    reading.moved(next, position);
  };

  const goalPlace = goal && places[indexOf(goal.id)];
  const ready = goalPlace !== undefined && entryAt(goalPlace) !== undefined;
  useLayoutEffect(() => {
    if (!goal || !ready) return;
    const id = goalPlace.entry_id;
    if ('offset' in goal) return hold({ id, offset: id === goal.id ? goal.offset : 0 }, id);
    setFolds({ ...folds, [id]: true });
    hold({ id, offset: -MARGIN }, id);
    if (goal.match === undefined || !pattern || !box.current) return;
    return revealMatch(box.current, { id, match: goal.match }, pattern, (offset) => hold({ id, offset }, id));
  }, [goal, ready]);

  // New data moves only the reader who was at the end before it was drawn. It may put rows above any other.
  const before = useRef({ map, index: 0 });
  const wasAtEnd = useMemo(() => isAtEnd(box.current), [map]);
  if (before.current.map === map && anchor.current) before.current.index = indexOf(anchor.current.id);
  useLayoutEffect(() => {
    const { map: former, index } = before.current;
    before.current.map = map;
    if (former === map || !anchor.current) return;
    if (wasAtEnd) jump.to('end');
    else if (indexes.has(anchor.current.id) && indexOf(anchor.current.id) !== index) jump.to(anchor.current);
  }, [map]);

  // The keys that scroll work at once, unless the reader is busy in the list or a field.
  useEffect(() => {
    if (document.activeElement === document.body) box.current?.focus({ preventScroll: true });
  }, []);

  const onResize = (): void => {
    jump.onResize();
    setAwayFromEnd(!isAtEnd(box.current));
  };
  const onScroll = (offset: number): void => {
    const held = jump.onScroll();
    setAwayFromEnd(!isAtEnd(box.current));
    if ((held && held !== 'end') || !anchor.current || !list.current) return;
    const top = list.current.findItemIndex(offset);
    const bottom = list.current.findItemIndex(offset + list.current.viewportSize);
    const id = places[top]?.entry_id;
    if (id === undefined) return;
    const marked = (target && indexes.get(target.id)) ?? -1;
    anchor.current = { id, offset: offset - list.current.getItemOffset(top) };
    before.current.index = top;
    reading.moved(anchor.current, target && marked >= top && marked <= bottom ? target.id : id);
  };
  const fold = (key: string, open: boolean): void => {
    jump.release();
    setFolds({ ...folds, [key]: open });
  };
  const follow = (): void => {
    jump.to('end');
    box.current?.focus({ preventScroll: true });
  };
  // The browser would scroll to the end as it is estimated, and stop short of it. A long output has an end of its own.
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.target instanceof Element && event.target.closest('.scroller')) return;
    onKeys({ End: follow, 'Mod+End': follow, 'Mod+ArrowDown': follow })(event);
  };

  const row = (place: MappedEntry, n: number): JSX.Element => {
    const { entry_id: id } = place;
    const entry = entryAt(place);
    const wholeParts = {
      has: (part: string) => folds[`${id} ${part}`] ?? false,
      set: (part: string, whole: boolean) => fold(`${id} ${part}`, whole),
    };
    return (
      <div key={id} class={`entry-row${id === target?.id ? ' target' : ''}`} data-entry={id}>
        {entry ? (
          <WholePartsContext.Provider value={wholeParts}>
            <Entry
              entry={entry.seq === place.seq ? entry : { ...entry, seq: place.seq }}
              href={changed({ at: id })}
              continues={places[n - 1]?.subagent === place.subagent}
              approved={place.approved}
              open={folds[id] ?? (unfolded || undefined)}
              onToggle={(open) => fold(id, open)}
            >
              <EntryActions sessionId={sessionId} entry={entry} failed={place.failed} />
            </Entry>
          </WholePartsContext.Provider>
        ) : (
          <div class={error ? 'entry-pending failed' : 'entry-pending'}>
            {error && <Sentence text={error.message} />}
          </div>
        )}
      </div>
    );
  };
  const isLive = useIsLive()(sessionId);
  return (
    <div class="entries-frame">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what it can focus. */}
      <section ref={box} class="entries" aria-label="Transcript" tabIndex={0} onKeyDown={onKeyDown}>
        {places.length === 0 && <p class="panel-note">No entry of this session passes the filter.</p>}
        <Virtualizer
          ref={list}
          data={places}
          itemSize={60}
          bufferSize={600}
          // A place deep inside a tall entry is known only once that entry is measured.
          keepMounted={goalPlace && [indexOf(goalPlace.entry_id)]}
          onResize={onResize}
          onScroll={onScroll}
        >
          {row}
        </Virtualizer>
      </section>
      {isLive && awayFromEnd && (
        <button type="button" class="button follow" onClick={follow}>
          <ArrowDown /> Follow the end
        </button>
      )}
    </div>
  );
}
