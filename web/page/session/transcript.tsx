import { PanelRight, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { grouped } from '../../../display/format.js';
import type { MappedEntry, SessionMap } from '../../../query/viewer/session-map.js';
import { splitPath } from '../../look/split-path.js';
import { patternOf } from '../../transcript/findable.js';
import { Segments } from '../parts/buttons.js';
import { changed, navigate, useParameters } from '../state/address.js';
import { useKeys } from '../state/keys.js';
import { EntryList } from './entry-list.js';
import { Find } from './find.js';
import { isFailure, KIND_FILTERS, withTheirPrompts } from './kind-filters.js';
import { beyond } from './order.js';
import { SidePanel } from './side-panel.js';
import { usePanel } from './use-panel.js';
import { useReading } from './use-reading.js';

export function Transcript({ map }: { map: SessionMap }): JSX.Element {
  // `mark` has words to mark, one on a line.
  const { show = '', file, find, mark = '' } = useParameters();
  const places = useMemo(() => {
    const keeps = file
      ? ({ path }: MappedEntry) => path === file
      : KIND_FILTERS.find(({ value }) => value === show)?.keeps;
    return keeps ? withTheirPrompts(map.places, keeps) : map.places;
  }, [map, show, file]);
  const choices = useMemo(() => kindChoices(map.places, show), [map, show]);
  const pattern = useMemo(() => patternOf(find ? [find] : mark.split('\n')), [find, mark]);

  const reading = useReading(map);
  const step = (wanted: (place: MappedEntry) => boolean, direction: 1 | -1) => (): void => {
    const next = beyond(map, places.filter(wanted), reading.position, direction);
    if (next) reading.goTo({ id: next.entry_id });
  };

  const body = useRef<HTMLDivElement>(null);
  const toggle = useRef<HTMLButtonElement>(null);
  const panel = usePanel(body);
  const closePanel = (): void => {
    if (document.activeElement?.closest('.side-panel')) toggle.current?.focus();
    panel.close();
  };
  // A menu lies above the panel, so it closes first.
  const closeTopmost = (): void => {
    const menu = document.querySelector<HTMLElement>(':popover-open');
    if (menu) menu.hidePopover();
    else closePanel();
  };
  const isPrompt = ({ kind }: MappedEntry): boolean => kind === 'prompt';
  useKeys({
    ']': step(isPrompt, 1),
    '[': step(isPrompt, -1),
    F2: step(isFailure, 1),
    'Shift+F2': step(isFailure, -1),
    ...(panel.tab && { Escape: closeTopmost }),
  });

  return (
    <>
      <div class="session-tools">
        <Segments
          label="Kinds of entry"
          choices={choices}
          value={file ? undefined : show}
          onChange={(value) => navigate(changed({ show: value, file: null }))}
        />
        {file && (
          <a class="chip" href={changed({ file: null })} title="Show every entry again">
            <span class="clip">{splitPath(file).name}</span> <X />
          </a>
        )}
        <Find map={map} places={places} reading={reading} />
        <button
          ref={toggle}
          type="button"
          class="icon-button panel-toggle"
          title="Prompts, files and commits"
          aria-label="Prompts, files and commits"
          aria-expanded={panel.tab !== null}
          onClick={() => (panel.tab ? panel.close() : panel.open())}
        >
          <PanelRight />
        </button>
      </div>
      <div ref={body} class={panel.covers ? 'session-body covered' : 'session-body'}>
        <EntryList
          key={`${show} ${file}`}
          map={map}
          places={places}
          reading={reading}
          pattern={pattern}
          unfolded={Boolean(file) || show === 'edits'}
        />
        {panel.tab && <SidePanel map={map} places={places} reading={reading} panel={{ ...panel, close: closePanel }} />}
      </div>
    </>
  );
}

function kindChoices(
  places: readonly MappedEntry[],
  chosen: string,
): { value: string; label: string; count: string }[] {
  return KIND_FILTERS.flatMap(({ value, label, keeps }) => {
    const count = places.filter(keeps).length;
    return count > 0 || value === chosen ? { value, label, count: grouped(count) } : [];
  });
}
