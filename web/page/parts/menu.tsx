import type { LucideIcon } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useId, useState } from 'preact/hooks';

interface MenuProps {
  readonly icon: LucideIcon;
  readonly label: string;
  /** They are drawn, and so load what they need, only while the menu is open. */
  readonly children: ComponentChildren;
}

export function Menu({ icon: Icon, label, children }: MenuProps): JSX.Element {
  const id = useId();
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="button" popovertarget={id}>
        <Icon /> {label}
      </button>
      <div id={id} class="menu" popover="auto" onToggle={({ newState }) => setOpen(newState === 'open')}>
        {open && children}
      </div>
    </>
  );
}
