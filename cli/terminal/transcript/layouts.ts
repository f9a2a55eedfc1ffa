import { escapeControls } from '../../../display/json.js';
import type { TranscriptEntry, TranscriptSession } from '../../../query/sessions/results.js';
import { textHead } from './head.js';

export type TranscriptFormat = 'text' | 'markdown' | 'html' | 'json';

/** A transcript in one format, a piece at a time. Each piece ends its last line, unless the next one does. */
export interface Layout {
  head(session: TranscriptSession): string;
  entry(entry: TranscriptEntry, previous: TranscriptEntry | undefined): string;
  end(next: number | null): string;
}

/** The same text as `printJson` makes of a whole transcript. */
const JSON_LAYOUT: Layout = {
  head: (session) => `{\n  "session": ${nestedJson(session, 1)},\n  "entries": [`,
  entry: (entry, previous) => `${previous ? ',' : ''}\n    ${nestedJson(entry, 2)}`,
  end: (next) => `\n  ],\n  "next": ${next}\n}\n`,
};

function nestedJson(value: object, depth: number): string {
  return escapeControls(JSON.stringify(value, null, 2)).replaceAll('\n', `\n${'  '.repeat(depth)}`);
}

/** `isWhole` picks the entries that a terminal gets unshortened. Only the format that is asked for is loaded. */
export async function layoutOf(
  format: TranscriptFormat,
  isWhole: (entry: TranscriptEntry) => boolean,
): Promise<Layout> {
  switch (format) {
    case 'json':
      return JSON_LAYOUT;
    case 'html': {
      const { htmlHead, htmlEntry, HTML_END } = await import('../../../web/transcript/document.js');
      return byLines(htmlHead, htmlEntry, `${HTML_END}\n`);
    }
    case 'markdown': {
      const { markdownHead, markdownEntry } = await import('./markdown.js');
      return byLines(markdownHead, markdownEntry);
    }
    case 'text': {
      const { textEntry } = await import('./text.js');
      return byLines(textHead, (entry, previous) => textEntry(entry, previous, isWhole(entry)));
    }
  }
}

type Lines<Piece extends 'head' | 'entry'> = (...about: Parameters<Layout[Piece]>) => string | readonly string[];

function byLines(head: Lines<'head'>, entry: Lines<'entry'>, end = ''): Layout {
  const joined = (lines: string | readonly string[]): string => `${[lines].flat().join('\n')}\n`;
  return { head: (session) => joined(head(session)), entry: (...about) => joined(entry(...about)), end: () => end };
}
