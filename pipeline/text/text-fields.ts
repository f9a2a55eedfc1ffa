import type { Draft, Facts } from '../model.js';

/** Ids, which must go on matching each other, and words from a fixed list. Every other string in the model is text. */
const NOT_TEXT: ReadonlySet<string> = new Set<keyof Draft | keyof Facts>([
  'key',
  'alias',
  'suppliers',
  'revision',
  'origin',
  'doneBy',
  'copyOf',
  'twin',
  'forkedFrom',
  'partOf',
  'tookFrom',
  'kind',
  'diffFit',
  'verdict',
]);

/**
 * Rewrites every text in an entry or in a session's facts, however deep it lies, so a field that is added to the model
 * is covered from the start. Whatever `rewrite` leaves alone is not copied.
 */
export function mapText<Value extends object>(value: Value, rewrite: (text: string, field: string) => string): Value {
  let result = value;
  for (const field in value) {
    const old: unknown = value[field];
    if (!old || (typeof old !== 'string' && typeof old !== 'object') || NOT_TEXT.has(field)) continue;
    const next = typeof old === 'string' ? rewrite(old, field) : mapText(old, rewrite);
    if (next === old) continue;
    if (result === value) result = Array.isArray(value) ? Object.assign([], value) : { ...value };
    Object.assign(result, { [field]: next });
  }
  return result;
}
