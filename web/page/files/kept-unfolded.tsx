import type { ComponentChildren, JSX } from 'preact';
import { type WholeParts, WholePartsContext } from '../../transcript/scroller.js';
import { usePlace } from '../state/place.js';

/** Makes each "Show all" of one entry a part of the view's place. */
export function KeptUnfolded({ entry, children }: { entry: string; children: ComponentChildren }): JSX.Element {
  const [whole, setWhole] = usePlace<string[]>(`parts ${entry}`, null, []);
  const parts: WholeParts = {
    has: (part) => whole.includes(part),
    set: (part, isWhole) => setWhole(isWhole ? [...whole, part] : whole.filter((other) => other !== part)),
  };
  return <WholePartsContext.Provider value={parts}>{children}</WholePartsContext.Provider>;
}
