// Find looks for what the reader sees: an entry's words without their markup, as in the elements with `data-words`.
import { safeText } from '../../pipeline/text/safe-text.js';
import type { TranscriptEntry } from '../../query/sessions/results.js';
import { diffWords } from './diff.js';
import { type Body, partsOf } from './entry-parts.js';
import { markdownWords, typedWords } from './markdown.js';

/** Matches any of the texts, in any case, and across any white space. Null if all are blank. */
export function patternOf(texts: readonly string[]): RegExp | null {
  const longestFirst = texts.flatMap((text) => safeText(text).trim() || []).sort((a, b) => b.length - a.length);
  const escaped = longestFirst.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '\\s+'));
  return escaped.length > 0 ? new RegExp(escaped.join('|'), 'giu') : null;
}

/** The texts of an unfolded entry, in the order in which it shows them. No match runs from one into the next. */
export function wordsOf(entry: TranscriptEntry): string[] {
  const { name, isNamedByLog, subject, summary, body } = partsOf(entry);
  const { diff, output } = entry;
  const texts = [
    isNamedByLog && name,
    subject,
    summary,
    body && bodyWords(body),
    diff && diffWords(diff, entry.diff_is_placed),
    output && safeText(output),
  ];
  return texts.flatMap((text) => text || []);
}

function bodyWords({ form, text }: Body): string {
  if (form === 'markdown') return markdownWords(text);
  return form === 'typed' ? typedWords(text) : safeText(text);
}
