import type { Item } from '../../pipeline/model.js';
import { fieldsOf, isFields, listOf, nonBlankOf, textOf } from '../io/fields.js';

/** A tool's input as a person would read it: a line for each argument, with text unescaped so that it can be searched. */
export function inputText(input: unknown): string | null {
  const shown = (value: unknown): string => textOf(value) ?? JSON.stringify(value);
  if (!isFields(input)) return input === null || input === undefined ? null : nonBlankOf(shown(input));
  const lines = Object.entries(input).map(([name, value]) => `${name}: ${shown(value)}`);
  return lines.join('\n') || null;
}

/** The texts of content that is either a string or a list of `{text}` parts. Images have none. */
export function textParts(content: unknown): string[] {
  if (typeof content === 'string') return [content];
  return listOf(content).flatMap((part) => textOf(part) ?? textOf(fieldsOf(part).text) ?? []);
}

/** Such content as one text. */
export function contentText(content: unknown): string | null {
  return textParts(content).join('\n') || null;
}

/** The `summary` of a file view, such as `lines 1-40`. Null for a whole file. */
export function lineRange(first: number | null, last: number | null): string | null {
  return first === null && last === null ? null : `lines ${first ?? 1}-${last ?? ''}`;
}

/** An edit that makes a new file. */
export function createdFile(path: string, content: string, status: string | null): Item {
  const change = { before: '', after: content, binary: false, restated: false };
  return { kind: 'edit', tool: 'create', path, status, change };
}

/** An edit that is known only by a passage and its replacement. */
export function replacedPassage(path: string, before: string, after: string, status: string | null): Item {
  const change = { before, after, binary: false, restated: false, passage: true };
  return { kind: 'edit', tool: 'modify', path, status, change };
}
