/** A parsed JSON object whose fields are still unknown. */
export type Fields = Readonly<Record<string, unknown>>;

const LAST_TIME = Date.UTC(9999, 0);
const INT32 = 2 ** 31;
const DECIMAL = /^-?\d+(?:\.\d+)?(?:e[-+]?\d+)?$/i;

// A field of the wrong type reads as a missing one: most stores have no version number to warn of a change.

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

export function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

export function textOf(value: unknown): string | null {
  return typeof value === 'string' ? value : null;
}

/** Text that is not blank. */
export function nonBlankOf(value: unknown): string | null {
  return typeof value === 'string' && value.trim() !== '' ? value : null;
}

/** An id, whether it was written as text or as a number. */
export function idOf(value: unknown): string | null {
  return typeof value === 'number' ? String(value) : nonBlankOf(value);
}

/** A number, also when it is written as text, as it always is in XML. */
export function numberOf(value: unknown): number | null {
  const number = typeof value === 'string' && DECIMAL.test(value) ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : null;
}

export function integerOf(value: unknown): number | null {
  const number = numberOf(value);
  return Number.isSafeInteger(number) ? number : null;
}

/** Windows reports codes such as 0xC0000005 signed or unsigned; both are stored signed, as the JVM has them. */
export function exitCodeOf(value: unknown): number | null {
  const code = integerOf(value);
  return code !== null && code >= -INT32 && code < 2 * INT32 ? code | 0 : null;
}

/** Epoch milliseconds that every reader of the archive can show. Zero is how the IDE writes "not set". */
export function timeOf(value: unknown): number | null {
  const time = numberOf(value);
  return time !== null && time >= 1 && time < LAST_TIME ? Math.floor(time) : null;
}

/** Like `timeOf`, for ISO 8601 text. */
export function isoTimeOf(value: unknown): number | null {
  return typeof value === 'string' ? timeOf(Date.parse(value)) : null;
}

/** The distinct, non-blank texts among these values, a line each. */
export function joined(...values: readonly unknown[]): string | null {
  return joinedList(values);
}

/** Like `joined`, for a list that may be too long to pass as arguments. */
export function joinedList(values: readonly unknown[]): string | null {
  const texts = values.map(nonBlankOf).filter((text) => text !== null);
  // Most have one text, which a set would hash to its last character.
  return texts.length > 1 ? [...new Set(texts)].join('\n') : (texts[0] ?? null);
}

/** A Kotlin class name without its package. */
export function simpleName(value: unknown): string {
  const name = textOf(value) ?? '';
  return name.slice(name.lastIndexOf('.') + 1);
}

/** Null for text that is not JSON. It is for hooks, which have no time to load the readers' `parseRecord`. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
