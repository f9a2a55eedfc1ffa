import { on } from 'node:events';
import type { Worker } from 'node:worker_threads';
import { spareCores, startWorker } from '../../pipeline/threads.js';
import type { NumberedDocument } from './documents.js';
import { type Segment, SegmentBuilder } from './segment-builder.js';
import type { Job } from './segment-worker.js';

/** Less than this is indexed sooner than a thread starts. */
const JOB_CHARACTERS = 1_000_000;
/** Enough that loading goes on while the worker sorts a segment. */
const JOBS_AHEAD = 12;

/** Several times what a segment needs. V8 lets garbage pile up in proportion to the limits. */
const WORKER_HEAP = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 384 };

/** Builds segments, on another core if one is spare and there is enough text for that to pay. */
export class SegmentFeed {
  readonly #store: (segment: Segment) => Promise<void>;
  #waiting: NumberedDocument[] = [];
  #characters = 0;
  #thread: { worker: Worker; answers: AsyncIterator<Segment[][]> } | undefined;
  #unanswered = 0;
  /** Builds them on this thread. */
  #builder: SegmentBuilder | undefined;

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
      if (!this.#thread && !this.#builder && spareCores() > 0) this.#thread = startThread();
      if (this.#thread) this.#send(false);
      else await this.#build(false);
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
    await this.#build(true);
    await this.close();
  }

  /** Drops what was not stored. */
  async close(): Promise<void> {
    await this.#thread?.worker.terminate();
    this.#thread = this.#builder = undefined;
    this.#unanswered = 0;
    this.#take();
  }

  async #build(last: boolean): Promise<void> {
    this.#builder ??= new SegmentBuilder();
    for (const segment of this.#builder.add(this.#take(), last)) await this.#store(segment);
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

function startThread(): { worker: Worker; answers: AsyncIterator<Segment[][]> } | undefined {
  const worker = startWorker('#segment-worker', WORKER_HEAP);
  return worker && { worker, answers: on(worker, 'message') };
}
