/** A listing of the stores stands for this many times as long as it took, which bounds its share of a core. */
const LISTING_LASTS = 20;
/** One that is quicker is not kept. */
const SLOW_LISTING_MS = 50;

interface Kept {
  readonly key: string;
  readonly value: Promise<unknown>;
  until: number;
}

/** Spares a process that is asked for its status again and again the two looks that grow with the history. */
export class Recollection {
  readonly #kept = new Map<string, Kept>();

  /** What follows from `key` alone, such as from the state of a file. */
  whileSame<Value>(name: string, key: string, find: () => Promise<Value>): Promise<Value> {
    return this.#recall(name, key, find, () => Number.POSITIVE_INFINITY);
  }

  /** What also depends on the stores. A small one is listed anew each time, and a large one every few seconds. */
  briefly<Value>(name: string, key: string, find: () => Promise<Value>): Promise<Value> {
    return this.#recall(name, key, find, (took) => (took < SLOW_LISTING_MS ? 0 : LISTING_LASTS * took));
  }

  #recall<Value>(
    name: string,
    key: string,
    find: () => Promise<Value>,
    lifeAfter: (took: number) => number,
  ): Promise<Value> {
    const began = performance.now();
    const known = this.#kept.get(name);
    if (known?.key === key && began < known.until) return known.value as Promise<Value>;
    const value = find();
    const kept: Kept = { key, value, until: Number.POSITIVE_INFINITY };
    this.#kept.set(name, kept);
    value.then(
      () => {
        kept.until = began + lifeAfter(performance.now() - began);
      },
      () => {
        kept.until = 0;
      },
    );
    return value;
  }
}
