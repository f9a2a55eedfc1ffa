// What a transcript needs and the first view does not: the virtual list, and the highlighter's grammars.
import type { ComponentType } from 'preact';
import type { Highlight } from '../../transcript/host.js';

export async function fetchOpenSession(): Promise<ComponentType> {
  return (await import('./open-session.js')).OpenSession;
}

export function fetchHighlight(): Promise<{ highlight: Highlight }> {
  return import('../../transcript/highlight.js');
}
