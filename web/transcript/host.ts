import { type ComponentType, createContext } from 'preact';

/** Code as HTML with its tokens marked, or null if the language is not known. */
export type Highlight = (code: string, language: string) => string | null;

/** What the page around a transcript gives it. The viewer has buttons; the HTML file has no script, and so has none. */
export interface Host {
  readonly highlight: Highlight;
  readonly CopyButton?: ComponentType<{ text: string; label: string }>;
}

export const HostContext = createContext<Host>({ highlight: () => null });
