// Where the reader is in a transcript. Entries go by their ids, since a `seq` shifts when a live session grows.
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { SessionMap } from '../../../query/viewer/session-map.js';
import { changed, navigate, useParameters } from '../state/address.js';
import { useSlot } from '../state/place.js';

/** The entry that a link, a key or Find led to. */
export interface Target {
  readonly id: string;
  /** Which of the marked words in it, from 0. */
  readonly match?: number;
}

/** The top edge of the list, as pixels below the top of an entry. */
export interface Anchor {
  readonly id: string;
  readonly offset: number;
}

/** Where the list is to scroll. Each new object is a new jump. Only a target is unfolded. */
export type Goal = Anchor | Target;

interface Kept {
  readonly anchor?: Anchor;
  readonly target?: Target | undefined;
  /** The text of Find that the reader has already been taken to. */
  readonly found?: string;
}

export interface Reading {
  readonly goal: Goal | undefined;
  readonly target: Target | undefined;
  /** The id of the entry that is being read. */
  readonly position: string | undefined;
  /** Moves within the present entry of the history. */
  goTo(target: Target): void;
  /** Does what a link to the entry does, with these other parameters. */
  open(id: string, parameters: Readonly<Record<string, null>>): void;
  /** The list tells where it is. */
  moved(anchor: Anchor, position: string): void;
  /** True once for each text, so that a reload, Back or new data does not send the reader to a match again. */
  isNewFind(text: string): boolean;
}

export function useReading({ session, places }: SessionMap): Reading {
  // `at` is the `entry_id` or the `seq` of the entry to open at.
  const { at, show, file, find = '' } = useParameters();
  const slot = useSlot<Kept>('transcript', [session.session_id, at, show, file]);
  const keep = (change: Kept): void => slot.write({ ...slot.read(), ...change });
  const [, redraw] = useState({});
  const asked = useAskedAgain(at);
  const last = useRef<{ at: string | undefined; position: string | undefined }>(undefined);

  const now = useMemo((): { goal: Goal | undefined; position: string | undefined } => {
    const before = last.current;
    const wasAsked = asked.current;
    asked.current = false;
    const { anchor, target } = slot.read() ?? {};
    if (anchor && !wasAsked) return { goal: anchor, position: anchor.offset < 0 && target ? target.id : anchor.id };
    const isOtherFilter = before !== undefined && before.at === at && !wasAsked;
    const named = isOtherFilter ? undefined : places.find(({ entry_id, seq }) => at === entry_id || at === `${seq}`);
    if (named) {
      const goal = { id: named.entry_id, match: 0 };
      keep({ target: goal, found: find });
      return { goal, position: goal.id };
    }
    // A kind is read from its start. Back among all entries, the reader sees what was around the one that they had.
    const id = (isOtherFilter && !show && !file && before.position) || places[0]?.entry_id;
    return { goal: id === undefined ? undefined : { id, offset: 0 }, position: id };
  }, [slot]);
  last.current = { at, position: now.position };

  return {
    ...now,
    target: slot.read()?.target,
    goTo(target) {
      keep({ target });
      Object.assign(now, { goal: { ...target }, position: target.id });
      redraw({});
    },
    open(id, parameters) {
      asked.current = true;
      navigate(changed({ ...parameters, at: id }));
    },
    moved(anchor, position) {
      keep({ anchor });
      if (position === now.position) return;
      now.position = position;
      redraw({});
    },
    isNewFind(text) {
      const isNew = slot.read()?.found !== text;
      keep({ found: text });
      return isNew;
    },
  };
}

/** A link to the entry that the address already names changes no selection, and must lead there all the same. */
function useAskedAgain(at: string | undefined): { current: boolean } {
  const asked = useRef(false);
  useEffect(() => {
    const note = ({ target, ctrlKey, metaKey, shiftKey, altKey }: MouseEvent): void => {
      const link = target instanceof Element ? target.closest<HTMLAnchorElement>('a[href]') : null;
      if (!link || link.dataset.returnsTo || ctrlKey || metaKey || shiftKey || altKey) return;
      // Other links, as for a file or a filter, only carry the parameter along.
      const isToEntry = link.matches('.to-entry, .entry-place, .rows a');
      asked.current = isToEntry && new URL(link.href).searchParams.get('at') === at;
    };
    addEventListener('click', note, true);
    return () => removeEventListener('click', note, true);
  }, [at]);
  return asked;
}
