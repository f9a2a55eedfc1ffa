import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import type { MappedEntry } from '../../../query/viewer/session-map.js';
import { Entry } from '../../transcript/entry.js';
import { Sentence } from '../parts/notice.js';
import { changed } from '../state/address.js';
import { EntryActions } from './entry-actions.js';
import { revealMatch, useMarks } from './marks.js';
import { useEntries } from './use-entries.js';
import { useJump } from './use-jump.js';

/** An entry to scroll to and unfold. Each new object is a new jump. */
export interface Target {
  readonly seq: number;
  /** Which of the marked words in it to bring into view, from 0; -1 is the last. */
  readonly match?: number;
}

interface EntryListProps {
  readonly sessionId: string;
  readonly places: readonly MappedEntry[];
  readonly target: Target | undefined;
  readonly pattern: RegExp | null;
  /** Every step starts open. */
  readonly unfolded: boolean;
  onPosition(seq: number): void;
}

/** Room above the entry that is jumped to. */
const MARGIN = 40;

/** Draws only the entries that are in view, and fetches only their pieces of the session. */
export function EntryList({ sessionId, places, target, pattern, unfolded, onPosition }: EntryListProps): JSX.Element {
  const box = useRef<HTMLElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const { entryAt, error } = useEntries(sessionId, places);
  const [folds, setFolds] = useState<Readonly<Record<string, boolean>>>({});
  const indexOf = (seq: number): number => places.findIndex((place) => place.seq >= seq);
  const jump = useJump(box, list);
  useMarks(box, pattern);

  // After a reload or Back, the reader is where they were, and not where the address first took them.
  const [left] = useState((): number | undefined => history.state?.seq);
  const jumped = useRef(false);
  const goal = !jumped.current && left !== undefined ? left : target?.seq;
  const index = goal === undefined ? -1 : indexOf(goal);
  const place = places[index];
  const ready = place !== undefined && entryAt(place) !== undefined;
  useLayoutEffect(() => {
    if (!ready) return;
    jumped.current = true;
    onPosition(place.seq);
    if (place.seq !== target?.seq) return jump.to(index, 0);
    setFolds({ ...folds, [place.entry_id]: true });
    jump.to(index, -MARGIN);
    if (target.match === undefined || !pattern) return;
    return revealMatch(place.seq, pattern, target.match, (offset) => jump.to(index, offset));
  }, [target, ready]);

  // The keys that scroll work at once, unless the reader is busy in the list or a field.
  useEffect(() => {
    if (document.activeElement === document.body) box.current?.focus({ preventScroll: true });
  }, []);

  const placeAt = (offset: number): MappedEntry | undefined => places[list.current?.findItemIndex(offset) ?? 0];
  const onScroll = (offset: number): void => {
    jump.onScroll();
    const [top = 0, bottom = 0] = [offset, offset + (list.current?.viewportSize ?? 0)].map((at) => placeAt(at)?.seq);
    onPosition(target && target.seq >= top && target.seq <= bottom ? target.seq : top);
  };
  const onScrollEnd = (): void =>
    history.replaceState({ seq: placeAt((list.current?.scrollOffset ?? 0) + MARGIN + 1)?.seq }, '');

  const row = (place: MappedEntry, n: number): JSX.Element => {
    const entry = entryAt(place);
    const before = places[n - 1];
    return (
      <div key={place.entry_id} class={`entry-row${place.seq === target?.seq ? ' target' : ''}`}>
        {entry ? (
          <Entry
            entry={entry}
            href={changed({ at: entry.entry_id })}
            continues={before && entryAt(before)?.subagent === entry.subagent}
            open={folds[place.entry_id] ?? (unfolded || undefined)}
            onToggle={(open) => {
              jump.release();
              setFolds({ ...folds, [place.entry_id]: open });
            }}
          >
            <EntryActions sessionId={sessionId} entry={entry} failed={place.failed} />
          </Entry>
        ) : (
          <div class={error ? 'entry-pending failed' : 'entry-pending'}>
            {error && <Sentence text={error.message} />}
          </div>
        )}
      </div>
    );
  };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what it can focus.
    <section ref={box} class="entries" aria-label="Transcript" tabIndex={0}>
      <Virtualizer
        ref={list}
        data={places}
        itemSize={60}
        bufferSize={600}
        onResize={jump.onResize}
        onScroll={onScroll}
        onScrollEnd={onScrollEnd}
      >
        {row}
      </Virtualizer>
    </section>
  );
}
