/** A field that the cap has cut is full, but for the little that later redaction may take. */
const LEAST_BYTES = 0.99 * 2 ** 20;

/** Tells our cut from the others that make an entry `truncated`: the agent's own, and an image that was left out. */
export function wasCapped(field: string | null): boolean {
  return field !== null && field.length * 3 > LEAST_BYTES && new TextEncoder().encode(field).length > LEAST_BYTES;
}
