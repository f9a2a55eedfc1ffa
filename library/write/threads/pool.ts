import type { ResourceLimits, Worker } from 'node:worker_threads';
import { HEAP_BYTES } from '../../../pipeline/memory.js';
import type { Entry } from '../../../pipeline/model.js';
import type { Reading, Unit, UnitThreads } from '../../../pipeline/ports.js';
import { askedThreads, spareCores, startWorker } from '../../../pipeline/threads.js';
import { unpackReading } from './packing.js';
import type { Answer, ThreadSetup, UnitOrder } from './unit-thread.js';

const MIB = 2 ** 20;
/** Less than this is read sooner than a thread has started and warmed up. */
const BYTES_PER_THREAD = 48 * MIB;
/** The main thread cannot store what more would prepare. */
const MOST_THREADS = 4;
/** From here on, a run takes so much memory that a thread's young garbage hardly adds to it. */
const LARGE_RUN_BYTES = 1024 * MIB;
/** What is made of a unit is held three times while it crosses. */
const MOST_UNIT_BYTES = HEAP_BYTES / 32;

/** The threads that are worth starting for these units. Undefined if there are none. */
export function startThreads(units: readonly Unit[], { roots, redact }: ThreadSetup): ThreadPool | undefined {
  const shared = units.filter(canBeShared);
  const bytes = shared.reduce((sum, { size }) => sum + size, 0);
  const worthwhile = askedThreads()
    ? shared.length
    : Math.min(MOST_THREADS, shared.length - 1, bytes / BYTES_PER_THREAD);
  const spare = spareCores();
  // The search index gets one of the cores, if there are several.
  const count = Math.floor(Math.min(spare > 1 ? spare - 1 : spare, worthwhile));
  if (count < 1) return undefined;
  const sources = new Set(shared.map(({ source }) => source));
  const setup = { roots: roots.filter(({ source }) => sources.has(source)), redact };
  return new ThreadPool(count, setup, bytes);
}

/**
 * V8 lets young garbage pile up to the limit, and a higher one saves a tenth of the time. The rest of the heap is as large
 * as the main thread's, since a worker that runs out inside `JSON.parse` ends the whole process.
 */
function heapFor(bytes: number): ResourceLimits {
  return {
    maxYoungGenerationSizeMb: bytes < LARGE_RUN_BYTES ? 12 : 48,
    maxOldGenerationSizeMb: Math.floor(HEAP_BYTES / MIB),
  };
}

/** Which parts of a database are due is known only to the main thread. */
function canBeShared({ parts, size }: Unit): boolean {
  return !parts && size > 0 && size <= MOST_UNIT_BYTES;
}

export class ThreadPool implements UnitThreads {
  readonly #threads: readonly Thread[];

  constructor(
    readonly count: number,
    setup: ThreadSetup,
    bytes: number,
  ) {
    this.#threads = Array.from({ length: count }, () => new Thread(setup, heapFor(bytes)));
  }

  begin(unit: Unit): () => Promise<Reading<Entry> | null> {
    const idlest = this.#threads.reduce((best, thread) => (thread.bytesDue < best.bytesDue ? thread : best));
    const answer = canBeShared(unit) ? idlest.ask(unit) : null;
    return async () => {
      const bytes = await answer;
      return bytes && unpackReading(bytes, unit);
    };
  }

  async close(): Promise<void> {
    await Promise.all(this.#threads.map((thread) => thread.close()));
  }
}

class Thread {
  /** Undefined if it could not start, or has ended. */
  #worker: Worker | undefined;
  readonly #asked: { readonly size: number; settle(answer: Answer): void }[] = [];

  constructor(setup: ThreadSetup, heap: ResourceLimits) {
    this.#worker = startWorker('#unit-thread', heap, setup);
    this.#worker?.on('message', (answer: Answer) => this.#asked.shift()?.settle(answer));
    // Whatever ends it, such as a lack of memory, the main thread reads its units, and reports what is wrong with them.
    this.#worker?.on('error', () => {});
    this.#worker?.on('exit', () => {
      this.#worker = undefined;
      for (const { settle } of this.#asked.splice(0)) settle(null);
    });
  }

  get bytesDue(): number {
    return this.#worker ? this.#asked.reduce((sum, { size }) => sum + size, 0) : Number.POSITIVE_INFINITY;
  }

  async ask({ id, source, path, fingerprint, size }: Unit): Promise<Answer> {
    if (!this.#worker) return null;
    this.#worker.postMessage({ id, source, path, fingerprint } satisfies UnitOrder);
    return new Promise((settle) => this.#asked.push({ size, settle }));
  }

  async close(): Promise<void> {
    await this.#worker?.terminate();
  }
}
