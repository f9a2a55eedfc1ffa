import { usePlace } from '../state/place.js';

/** The keys of the `details` that are open, as a part of the view's place. */
export function useUnfolded(
  name: string,
  selection: unknown,
): [readonly string[], (key: string, open: boolean) => void] {
  const [keys, setKeys] = usePlace<readonly string[]>(`${name} unfolded`, selection, []);
  const set = (key: string, open: boolean): void => {
    // The browser also reports what the page itself opens.
    if (open !== keys.includes(key)) setKeys(open ? [...keys, key] : keys.filter((other) => other !== key));
  };
  return [keys, set];
}
