/** How far an embedding is, in passages. */
export interface EmbedProgress {
  readonly done: number;
  readonly total: number;
}
