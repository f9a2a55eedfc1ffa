/** Names things that have no id by their hash and how often it came before, so two equal records stay two. */
export class Occurrences {
  readonly #counts = new Map<string, number>();

  next(hash: string): string {
    const count = this.#counts.get(hash) ?? 0;
    this.#counts.set(hash, count + 1);
    return `${hash}#${count}`;
  }
}
