import { ChevronDown, ChevronUp } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { grouped } from '../../../display/format.js';
import type { MappedEntry } from '../../../query/viewer/session-map.js';
import { IconButton } from '../parts/buttons.js';
import { focusField, SearchField } from '../parts/search-field.js';
import { sessionPath, useParameters } from '../state/address.js';
import { useKeys } from '../state/keys.js';
import { useApi } from '../state/load.js';
import type { Target } from './entry-list.js';
import { entryElement, matchesIn } from './marks.js';

interface FindProps {
  readonly sessionId: string;
  readonly places: readonly MappedEntry[];
  readonly position: number;
  readonly target: Target | undefined;
  readonly pattern: RegExp | null;
  goTo(target: Target): void;
}

/** The browser's own search would miss what is folded or not drawn, so the server says which entries hold the text. */
export function Find({ sessionId, places, position, target, pattern, goTo }: FindProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const { find = '' } = useParameters();
  const { data, loading } = useApi<number[]>(find.trim() ? `${sessionPath(sessionId)}/find` : null, { q: find });
  const seqs = useMemo(() => {
    const found = new Set(data);
    return places.map(({ seq }) => seq).filter((seq) => found.has(seq));
  }, [data, places]);

  useEffect(() => {
    const seq = seqs.find((each) => each >= position) ?? seqs[0];
    if (!loading && seq !== undefined) goTo({ seq, match: 0 });
  }, [find, loading]);

  const step = (direction: 1 | -1) => (): void => {
    if (target?.match !== undefined && pattern) {
      const count = matchesIn(entryElement(target.seq), pattern).length;
      const match = (target.match < 0 ? count - 1 : target.match) + direction;
      if (match >= 0 && match < count) {
        goTo({ seq: target.seq, match });
        return;
      }
    }
    const end = direction > 0 ? 0 : -1;
    const seq = seqs.filter((each) => (each - position) * direction > 0).at(end) ?? seqs.at(end);
    if (seq !== undefined) goTo({ seq, match: end });
  };
  const [next, previous] = [step(1), step(-1)];
  useKeys({
    'Mod+f': () => focusField(input.current),
    F3: next,
    'Mod+g': next,
    'Shift+F3': previous,
    'Mod+G': previous,
  });

  const number = seqs.indexOf(target?.seq ?? -1) + 1;
  return (
    <div class="find">
      <SearchField name="find" label="Find in session" inputRef={input} keys={{ Enter: next, 'Shift+Enter': previous }}>
        {data && (
          <>
            <span role="status" class={seqs.length === 0 ? 'removed' : ''} title="Entries that hold the text">
              {seqs.length === 0 ? 'No match' : `${grouped(number)}/${grouped(seqs.length)}`}
            </span>
            <IconButton icon={ChevronUp} label="Previous match" disabled={seqs.length === 0} onClick={previous} />
            <IconButton icon={ChevronDown} label="Next match" disabled={seqs.length === 0} onClick={next} />
          </>
        )}
      </SearchField>
    </div>
  );
}
