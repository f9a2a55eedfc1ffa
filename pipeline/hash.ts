import { createHash } from 'node:crypto';

/**
 * An 80-bit name for a list of values. Entry keys are made with it and are stored data,
 * so a change here takes a migration.
 */
export function hashOf(...parts: readonly (string | number | null)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) {
    const text = String(part);
    // The length keeps ("ab", "c") apart from ("a", "bc").
    hash.update(`${text.length}:${text}`);
  }
  return hash.digest('hex').slice(0, 20);
}
