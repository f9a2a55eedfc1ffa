// The keyboard always has somewhere to go on from, also when what had it is removed, hidden or disabled.

type Finder = () => HTMLElement | null | undefined;

/** The parts of a view that take the keyboard as a whole, and those that stand in for them while they load. */
const ITEM = '.entries, .item-body';
const PANES = [ITEM, '.rows', '.sheet[tabindex]', '.item-pane', 'main'];

let wanted: Finder | undefined;
/** What had the focus last, and all that was around it. */
let trail: HTMLElement[] = [];

function shown(selector: string): HTMLElement | undefined {
  return [...document.querySelectorAll<HTMLElement>(selector)].find(canHaveFocus);
}

function canHaveFocus(element: HTMLElement): boolean {
  return element.checkVisibility() && !element.matches(':disabled');
}

/** Focuses an element as soon as it is shown, unless the reader has gone elsewhere by then. */
export function focusWhenShown(find: Finder): void {
  wanted = find;
  check();
}

export function focusItem(): void {
  shown('.item-pane')?.focus();
  focusWhenShown(() => shown(ITEM));
}

/** For leaving a field: the pane that it belongs to. */
export function focusPaneOf(element: HTMLElement | null): void {
  paneFor(element?.closest('.list-pane') ? ['.rows'] : [])?.focus({ preventScroll: true });
}

function paneFor(preferred: readonly string[]): HTMLElement | undefined {
  return [...preferred, ...PANES].map(shown).find(Boolean);
}

function check(): void {
  const target = wanted?.();
  if (target && canHaveFocus(target)) {
    wanted = undefined;
    target.focus();
    if (target instanceof HTMLInputElement) target.select();
    return;
  }
  const [last] = trail;
  if (!last || canHaveFocus(last) || ![document.body, last].includes(document.activeElement as HTMLElement)) return;
  const around = trail.filter(canHaveFocus);
  const heir =
    around.find((element) => element.matches('[tabindex]:not(main, .item-pane)')) ??
    around.find((element) => element.matches('.filters'))?.querySelector<HTMLElement>('select:last-of-type') ??
    paneFor(around.some((element) => element.matches('.list-pane')) ? ['.rows'] : []);
  const stillWanted = wanted;
  heir?.focus({ preventScroll: true });
  wanted = stillWanted ?? (heir?.matches('main, .item-pane') ? () => shown(ITEM) ?? shown('.rows') : undefined);
}

export function keepFocus(): void {
  addEventListener('focusin', (event) => {
    wanted = undefined;
    trail = event.composedPath().filter((target) => target instanceof HTMLElement);
  });
  addEventListener('resize', check);
  new MutationObserver(check).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ['class', 'disabled', 'hidden'],
  });
}
