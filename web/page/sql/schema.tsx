import { ChevronRight, Play } from 'lucide-preact';
import type { JSX } from 'preact';
import type { View } from '../../../sinks/duckdb/schema/views.js';
import { IconButton } from '../parts/buttons.js';
import { useScrollPlace } from '../state/scroll-place.js';
import { useUnfolded } from './unfolded.js';

export function Schema({ views, onPick }: { views: readonly View[]; onPick(view: string): void }): JSX.Element {
  const [unfolded, setUnfolded] = useUnfolded('views', null);
  const box = useScrollPlace<HTMLElement>('views', null, true);
  return (
    <aside ref={box} class="schema" aria-label="Views and their columns">
      <p class="rows-note">Views</p>
      {views.map(({ name, comment, columns }) => (
        <div key={name}>
          <details
            open={unfolded.includes(name)}
            onToggle={({ currentTarget }) => setUnfolded(name, currentTarget.open)}
          >
            <summary class="step-line" title={comment}>
              <ChevronRight class="chevron" />
              <code>{name}</code>
            </summary>
            <p>{comment}</p>
            <ul>
              {columns.map(([column, meaning]) => (
                <li key={column} title={meaning}>
                  <code>{column}</code>
                </li>
              ))}
            </ul>
          </details>
          <IconButton icon={Play} label={`Show rows of ${name}`} onClick={() => onPick(name)} />
        </div>
      ))}
    </aside>
  );
}
