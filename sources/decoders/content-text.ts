import { needsQuotes } from '../../pipeline/secrets/calls.js';
import { fieldsOf, isFields, listOf, nonBlankOf, textOf } from '../io/fields.js';

/**
 * A tool's input as a person would read it: a line for each argument, with text unescaped so that it can be searched.
 * Redaction reads the arguments back from these lines, so a secret whose end they would not show is written as JSON.
 */
export function inputText(input: unknown): string | null {
  const shown = (value: unknown): string => textOf(value) ?? JSON.stringify(value);
  if (!isFields(input)) return input === null || input === undefined ? null : nonBlankOf(shown(input));
  const lines = Object.entries(input).map(([name, value]) => {
    const isQuoted = typeof value === 'string' && needsQuotes(name, value);
    return `${name}: ${isQuoted ? JSON.stringify(value) : shown(value)}`;
  });
  return lines.join('\n') || null;
}

/** The texts of content that is either a string or a list of `{text}` parts. Images have none. */
export function textParts(content: unknown): string[] {
  if (typeof content === 'string') return [content];
  return listOf(content)
    .map((part) => textOf(part) ?? textOf(fieldsOf(part).text))
    .filter((text) => text !== null);
}

/** Such content as one text. */
export function contentText(content: unknown): string | null {
  return textParts(content).join('\n') || null;
}
