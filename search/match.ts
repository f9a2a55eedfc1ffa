/** An entry of a hit, and the part of it that matches. */
export interface SearchMatch {
  readonly entry_id: string;
  readonly seq: number;
  readonly kind: string;
  /** Plain text on one line. */
  readonly snippet: string;
  /** Where the words of the query start and end in the snippet, in UTF-16 units. */
  readonly highlights: readonly (readonly [number, number])[];
}
