import { type History, makeHistory } from './history/make-history.js';
import { makeStore, type Truth } from './make-store.js';
import { Subject } from './subject.js';

/** The histories that several modes use. Each is written when it is first asked for, and keeps its archive. */
export class Stores implements Disposable {
  readonly seed: number;
  readonly #references = new Map<number, Subject<Truth>>();
  readonly #histories = new Map<number, Subject<History>>();

  constructor(seed: number) {
    this.seed = seed;
  }

  /** Junie sessions and chats, which are mostly noise. */
  reference(scale = 1): Subject<Truth> {
    return kept(this.#references, scale, (dir) => makeStore(dir, { sessions: 500 * scale, seed: this.seed }));
  }

  /** Sessions of every agent. */
  history(scale = 1): Subject<History> {
    return kept(this.#histories, scale, (dir) => makeHistory(dir, scale, this.seed));
  }

  [Symbol.dispose](): void {
    for (const subject of [...this.#references.values(), ...this.#histories.values()]) subject[Symbol.dispose]();
  }
}

function kept<T>(made: Map<number, Subject<T>>, scale: number, write: (dir: string) => T): Subject<T> {
  const subject = made.get(scale) ?? new Subject(write);
  made.set(scale, subject);
  return subject;
}
