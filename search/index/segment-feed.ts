import { on } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { NumberedDocument } from './documents.js';
import { type Segment, SegmentBuilder } from './segment-builder.js';
import type { Job } from './segment-worker.js';

/** Less than this is indexed sooner than a thread starts. */
const JOB_CHARACTERS = 1_000_000;
/** Enough that loading goes on while the worker sorts a segment. */
const JOBS_AHEAD = 12;

/** Several times what a segment needs. V8 lets garbage pile up in proportion to the limits. */
const WORKER_HEAP = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 384 };

/** Builds segments on the second core, when there is enough text for that to pay. */
export class SegmentFeed {
  readonly #store: (segment: Segment) => Promise<void>;
  #waiting: NumberedDocument[] = [];
  #characters = 0;
  #thread: { worker: Worker; answers: AsyncIterator<Segment[][]> } | undefined;
  #unanswered = 0;

  constructor(store: (segment: Segment) => Promise<void>) {
    this.#store = store;
  }

  get isThreaded(): boolean {
    return this.#thread !== undefined;
  }

  async add(documents: readonly NumberedDocument[]): Promise<void> {
    for (const document of documents) {
      this.#waiting.push(document);
      this.#characters += document.text.length;
      if (this.#characters < JOB_CHARACTERS) continue;
      this.#thread ??= startThread();
      this.#send(false);
      await this.#collect(JOBS_AHEAD);
    }
  }

  /** Has the worker complete its segment, and does not wait for that. */
  endJobs(): void {
    if (this.#thread) this.#send(true);
  }

  /** Stores all that was added. More may be added afterwards. */
  async drain(): Promise<void> {
    this.endJobs();
    await this.#collect(0);
    for (const segment of new SegmentBuilder().add(this.#take(), true)) await this.#store(segment);
    await this.close();
  }

  /** Drops what was not stored. */
  async close(): Promise<void> {
    await this.#thread?.worker.terminate();
    this.#thread = undefined;
    this.#unanswered = 0;
    this.#take();
  }

  #send(last: boolean): void {
    this.#thread?.worker.postMessage({ documents: this.#take(), last } satisfies Job);
    this.#unanswered++;
  }

  async #collect(leaving: number): Promise<void> {
    for (; this.#thread && this.#unanswered > leaving; this.#unanswered--) {
      const [segments] = (await this.#thread.answers.next()).value;
      for (const segment of segments) await this.#store(segment);
    }
  }

  #take(): NumberedDocument[] {
    const documents = this.#waiting;
    this.#waiting = [];
    this.#characters = 0;
    return documents;
  }
}

function startThread(): { worker: Worker; answers: AsyncIterator<Segment[][]> } {
  // The flags of the calling program, such as --input-type, need not suit a worker.
  const worker = new Worker(createRequire(import.meta.url).resolve('#segment-worker'), {
    execArgv: [],
    resourceLimits: WORKER_HEAP,
  });
  return { worker, answers: on(worker, 'message') };
}
