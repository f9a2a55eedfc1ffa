import { Keyboard, SunMoon } from 'lucide-preact';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { IconButton } from '../parts/buttons.js';
import { focusSearch } from '../parts/list.js';
import { address, lastAddress, navigate, returnTo } from '../state/address.js';
import { onKeys, useKeys } from '../state/keys.js';
import { server } from '../state/server.js';
import { useStore } from '../state/store.js';
import { KeyList } from './key-list.js';
import { toggleTheme } from './theme.js';
import { VIEWS, type View, viewAt } from './views.js';

export function Rail(): JSX.Element {
  const url = useStore(address);
  const help = useRef<HTMLDialogElement>(null);
  const current = viewAt(url);
  const go = (view: View): void => (view === current ? navigate(view.path) : returnTo(view.path));
  const showHelp = (): void => help.current?.showModal();
  const search = (): void => {
    if (!document.querySelector('.list-head')) returnTo('/sessions');
    focusSearch();
  };
  useKeys({
    '/': search,
    'Mod+k': search,
    '?': showHelp,
    ...Object.fromEntries(VIEWS.map((view, n) => [n + 1, () => go(view)])),
  });
  return (
    <nav class="rail" aria-label="Views">
      <img src="/assets/icon.svg" alt="deja-etl" width="26" height="26" />
      {VIEWS.map((view, n) => (
        <a
          key={view.path}
          href={view === current ? view.path : lastAddress(view.path)}
          data-returns-to={view === current ? undefined : view.path}
          title={`${view.label} (${n + 1})`}
          aria-current={view === current ? 'page' : undefined}
        >
          <view.icon />
          {view.label}
        </a>
      ))}
      <div class="rail-end">
        {useStore(server)?.demo && <span class="badge warn">Sample</span>}
        <IconButton icon={SunMoon} label="Switch between light and dark" onClick={toggleTheme} />
        <IconButton icon={Keyboard} label="Keyboard shortcuts (?)" onClick={showHelp} />
      </div>
      <dialog ref={help} aria-label="Keyboard shortcuts" onKeyDown={onKeys({ '?': () => help.current?.close() })}>
        <form method="dialog">
          <h2>Keyboard shortcuts</h2>
          <KeyList />
          <button type="submit" class="button">
            Close
          </button>
        </form>
      </dialog>
    </nav>
  );
}
