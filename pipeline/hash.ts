import { hash } from 'node:crypto';

/**
 * An 80-bit name for a list of values. Entry keys are made with it and are stored data,
 * so a change here takes a migration.
 */
export function hashOf(...parts: readonly (string | number | null)[]): string {
  let whole = '';
  for (const part of parts) {
    const text = String(part);
    // The length keeps ("ab", "c") apart from ("a", "bc").
    whole += `${text.length}:${text}`;
  }
  // Encoding turns a lone surrogate into U+FFFD, so a text and its well-formed twin have one name.
  return hash('sha256', whole).slice(0, 20);
}
