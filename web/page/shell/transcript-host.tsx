import type { ComponentChildren, JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { type Highlight, type Host, HostContext } from '../../transcript/host.js';
import { IconSheet } from '../../transcript/icons.js';
import { CopyButton } from '../parts/buttons.js';
import { fetchHighlight } from '../session/heavy-parts.js';

/** Gives entries their icons, and code its copy button and its colours. The highlighter is fetched when the first code is shown. */
export function TranscriptHost({ children }: { children: ComponentChildren }): JSX.Element {
  const [highlighter, setHighlighter] = useState<{ highlight: Highlight }>();
  const host = useMemo((): Host => {
    const fetchHighlighter: Highlight = () => {
      // If it cannot be fetched, code stays plain.
      fetchHighlight().then(setHighlighter, () => {});
      return null;
    };
    return { highlight: highlighter?.highlight ?? fetchHighlighter, CopyButton };
  }, [highlighter]);
  return (
    <HostContext.Provider value={host}>
      <IconSheet />
      {children}
    </HostContext.Provider>
  );
}
