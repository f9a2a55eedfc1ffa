import { PanelRight, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { grouped } from '../../../display/format.js';
import type { MappedEntry, SessionMap } from '../../../query/viewer/session-map.js';
import { splitPath } from '../../look/split-path.js';
import { IconButton, Segments } from '../parts/buttons.js';
import { changed, navigate, useParameters } from '../state/address.js';
import { useKeys } from '../state/keys.js';
import { EntryList, type Target } from './entry-list.js';
import { Find } from './find.js';
import { isFailure, KIND_FILTERS, withTheirPrompts } from './kind-filters.js';
import { patternOf } from './marks.js';
import { SidePanel } from './side-panel.js';

export function Transcript({ map }: { map: SessionMap }): JSX.Element {
  // `at` is the `entry_id` or the `seq` of the entry to open at. `mark` has words to mark, one on a line.
  const { at, show = '', file, find, mark = '' } = useParameters();
  const places = useMemo(() => {
    const keeps = file
      ? ({ path }: MappedEntry) => path === file
      : KIND_FILTERS.find(({ value }) => value === show)?.keeps;
    return keeps ? withTheirPrompts(map.places, keeps) : map.places;
  }, [map, show, file]);
  const choices = useMemo(() => kindChoices(map.places), [map]);
  const pattern = useMemo(() => patternOf(find ? [find] : mark.split('\n')), [find, mark]);

  const [target, setTarget] = useState<Target>();
  /** The `seq` of the entry that is being read. */
  const [position, setPosition] = useState(0);
  const [panelOpen, setPanelOpen] = useState(false);
  const goTo = (next: Target): void => {
    setTarget(next);
    setPosition(next.seq);
    setPanelOpen(false);
  };
  useLayoutEffect(() => {
    const place = map.places.find(({ entry_id, seq }) => entry_id === at || String(seq) === at);
    if (place) goTo({ seq: place.seq, match: 0 });
  }, [at]);

  // A kind is read from its start. Back among all entries, the reader sees what was around the one that they had.
  const showKind = (value: string): void =>
    navigate(changed({ show: value, file: null }), { seq: value === '' ? position : 0 });

  const step = (wanted: (place: MappedEntry) => boolean, direction: 1 | -1) => (): void => {
    const beyond = places.filter((place) => wanted(place) && (place.seq - position) * direction > 0);
    const next = beyond.at(direction > 0 ? 0 : -1);
    if (next) goTo({ seq: next.seq });
  };
  const isPrompt = ({ kind }: MappedEntry): boolean => kind === 'prompt';
  useKeys({ ']': step(isPrompt, 1), '[': step(isPrompt, -1), F2: step(isFailure, 1), 'Shift+F2': step(isFailure, -1) });

  return (
    <>
      <div class="session-tools">
        <Segments label="Kinds of entry" choices={choices} value={file ? undefined : show} onChange={showKind} />
        {file && (
          <a class="chip" href={changed({ file: null })} title="Show every entry again">
            <span class="clip">{splitPath(file).name}</span> <X />
          </a>
        )}
        <Find
          sessionId={map.session.session_id}
          places={places}
          position={position}
          target={target}
          pattern={pattern}
          goTo={goTo}
        />
        <IconButton
          class="panel-toggle"
          icon={PanelRight}
          label="Prompts and files"
          onClick={() => setPanelOpen(!panelOpen)}
        />
      </div>
      <div class={panelOpen ? 'session-body panel-open' : 'session-body'}>
        <EntryList
          key={`${show} ${file}`}
          sessionId={map.session.session_id}
          places={places}
          target={target}
          pattern={pattern}
          unfolded={Boolean(file) || show === 'edits'}
          onPosition={setPosition}
        />
        <SidePanel map={map} position={position} goTo={goTo} />
      </div>
    </>
  );
}

function kindChoices(places: readonly MappedEntry[]): { value: string; label: string; count: string }[] {
  return KIND_FILTERS.flatMap(({ value, label, keeps }) => {
    const count = places.filter(keeps).length;
    return count > 0 ? { value, label, count: grouped(count) } : [];
  });
}
