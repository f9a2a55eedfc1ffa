import { useLayoutEffect, useRef } from 'preact/hooks';

/** Offers each paste on the page to `take`, with the field that it would go into. A paste that it takes goes no further. */
export function usePaste(take: (text: string, field: HTMLInputElement | HTMLTextAreaElement | null) => boolean): void {
  const latest = useRef(take);
  latest.current = take;
  useLayoutEffect(() => {
    const listener = (event: ClipboardEvent): void => {
      const { target, clipboardData } = event;
      const text = clipboardData?.getData('text/plain').replaceAll('\r\n', '\n') ?? '';
      const field = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement ? target : null;
      if (text.trim() !== '' && !document.querySelector(':modal') && latest.current(text, field))
        event.preventDefault();
    };
    addEventListener('paste', listener);
    return () => removeEventListener('paste', listener);
  }, []);
}
