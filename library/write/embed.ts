// Embedding follows a write. It has the archive open only to read what waits, and its lock only to store what is done.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../pipeline/errors.js';
import { loadEmbedder } from '../../search/meaning/embedder.js';
import { MODEL_ID, modelState } from '../../search/meaning/model-state.js';
import type { EmbedProgress } from '../../search/meaning/progress.js';
import { type Backlog, countEmbedded, readBacklog } from '../../search/meaning/store/backlog.js';
import type { CutSession } from '../../search/meaning/store/cut-sessions.js';
import { quantized, type Vector } from '../../search/meaning/store/packing.js';
import { dropPassages, storePassages, unchangedOf } from '../../search/meaning/store/write-vectors.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { BusyError, type LockWait, tryLock, withLock } from '../../sinks/duckdb/publish/lock.js';
import { openPublished, type Published } from '../../sinks/duckdb/publish/published.js';
import { hasCurrentSchema, upgradeSchema } from '../../sinks/duckdb/schema/upgrade.js';
import { makeStateFolder, stateFile } from '../background/folder.js';
import { FOR_READING } from './derivations.js';
import { withDerivations } from './derive.js';
import { amendArchive } from './revise.js';

export interface ModelSource {
  /** Vectors with different ids cannot be compared. */
  readonly id: string;
  /** Called only if a text waits. */
  load(): Promise<{
    embed(texts: readonly string[]): Promise<readonly Float32Array[]>;
    close?(): Promise<void> | void;
  }>;
  /** Asked before each store, so that an embedding under way does not undo `uninstall meaning`. */
  isGone?(): boolean;
}

export type { EmbedProgress };

/** Calls `write` and returns true, or returns false if this is no time for it. `write` says whether it published. */
export type Pace = (write: () => Promise<boolean>) => Promise<boolean>;

export interface EmbedOptions extends LockWait {
  readonly onProgress?: ((progress: EmbedProgress) => void) | undefined;
  readonly pace?: Pace | undefined;
}

/** Counts of passages. Those with one text count once. */
export interface EmbedResult {
  readonly embedded: number;
  /** Left to another process, which is embedding this archive. */
  readonly waiting: number;
}

const TEXTS_AT_ONCE = 16;
/** What is done is stored every so often, and so seldom that storing takes a small share of the time. */
const LEAST_STRETCH_MS = 3000;
const STRETCH_PER_STORE = 25;
/** Each store leaves free blocks behind. */
const STORES_WORTH_A_FRESH_FILE = 2;
/** For the last store of an embedding that is stopped. */
const PARTING_WAIT_MS = 3000;
const POLL_MS = 500;

export function installedModel(modelsDir: string): ModelSource {
  return {
    id: MODEL_ID,
    isGone: () => modelState(modelsDir).state === 'absent',
    load: () => loadEmbedder(modelsDir, { verify: true }),
  };
}

/** Gives each passage that lacks one a vector. If it fails or is stopped, it stores what it has done and rejects. */
export async function embedArchive(
  archive: string,
  model: ModelSource,
  options: EmbedOptions = {},
): Promise<EmbedResult> {
  await upgrade(archive, options);
  const embedding = new Embedding(archive, model, options);
  // There is another round only if a writer has changed sessions meanwhile.
  for (;;) {
    const backlog = await reading(archive, ({ db }) => readBacklog(db, model.id, options.signal));
    const waiting = backlog?.texts.size ?? 0;
    if (!backlog?.sessions.length || !(await embedding.clear(backlog))) return { embedded: embedding.done, waiting };
  }
}

/** How many passages have a vector of this model, and how many texts wait for one. */
export async function countPassages(db: Database, modelId: string): Promise<EmbedResult> {
  const waiting = (await readBacklog(db, modelId)).texts.size;
  return { embedded: await countEmbedded(db, modelId), waiting };
}

export async function hasVectors(archive: string): Promise<boolean> {
  return Boolean(await reading(archive, async ({ meta }) => meta.vectors_model));
}

/** Takes the vectors out of the archive and its bytes. Returns whether it had any. */
export async function removeVectors(archive: string, wait?: LockWait): Promise<boolean> {
  const embeddedMeta = () => reading(archive, async ({ meta }) => (meta.vectors_model ? meta : null));
  if (!(await embeddedMeta())) return false;
  const remove = async (): Promise<boolean> => {
    const meta = await embeddedMeta();
    if (meta) await amendArchive(archive, { meta, afresh: true }, dropPassages);
    return meta !== null;
  };
  return withLock(archive, remove, wait);
}

class Embedding {
  readonly #archive: string;
  readonly #model: ModelSource;
  readonly #options: EmbedOptions;
  readonly #vectors = new Map<string, Vector>();
  /** Sessions whose vectors, all or some, are in memory alone. */
  readonly #unstored = new Set<CutSession>();
  #storeAt = 0;
  #stores = 0;
  done = 0;

  constructor(archive: string, model: ModelSource, options: EmbedOptions) {
    this.#archive = archive;
    this.#model = model;
    this.#options = options;
  }

  /** False if another process is at it. That one looks again before it ends. */
  async clear(backlog: Backlog): Promise<boolean> {
    for (const [key, vector] of backlog.vectors) this.#vectors.set(key, vector);
    makeStateFolder(this.#archive);
    const release = await tryLock(stateFile(this.#archive, 'embedding'));
    if (!release) return false;
    try {
      await this.#compute(backlog).finally(release);
      const { lockWaitMs, onWait, signal } = this.#options;
      const afresh = this.#stores >= STORES_WORTH_A_FRESH_FILE;
      while (!(await this.#store({ lockWaitMs, onWait, signal }, afresh))) await sleep(POLL_MS, undefined, { signal });
      return true;
    } catch (error) {
      // What stopped the work is the thing to tell.
      if (this.done > 0) await this.#store({ lockWaitMs: PARTING_WAIT_MS }).catch(() => {});
      throw error;
    }
  }

  async #compute({ sessions, texts }: Backlog): Promise<void> {
    const { signal, onProgress } = this.#options;
    const total = this.done + [...texts.keys()].filter((key) => !this.#vectors.has(key)).length;
    const embedder = total > this.done ? await this.#model.load() : undefined;
    this.#storeAt = performance.now() + LEAST_STRETCH_MS;
    try {
      for (const session of sessions) {
        const lacking = session.passages.filter(({ key }) => !this.#vectors.has(key));
        this.#unstored.add(session);
        for (let start = 0; embedder && start < lacking.length; start += TEXTS_AT_ONCE) {
          signal?.throwIfAborted();
          const batch = lacking.slice(start, start + TEXTS_AT_ONCE);
          const vectors = await embedder.embed(batch.map(({ text }) => text));
          for (const [n, { key }] of batch.entries()) this.#vectors.set(key, quantized(vectors[n] as Float32Array));
          this.#unstored.add(session);
          this.done += batch.length;
          onProgress?.({ done: this.done, total });
          if (this.done < total && performance.now() >= this.#storeAt) await this.#storeInPassing();
        }
      }
    } finally {
      await embedder?.close?.();
    }
  }

  async #storeInPassing(): Promise<void> {
    const started = performance.now();
    await this.#store({ lockWaitMs: 0 }).catch((error) => {
      if (!(error instanceof BusyError)) throw error;
    });
    const ended = performance.now();
    this.#storeAt = ended + Math.max(LEAST_STRETCH_MS, STRETCH_PER_STORE * (ended - started));
  }

  /** False if the pace does not allow it yet. */
  async #store(wait: LockWait, afresh = false): Promise<boolean> {
    const archive = this.#archive;
    if (this.#unstored.size === 0 || !existsSync(archive)) return true;
    const publish = async (): Promise<boolean> => {
      if (this.#model.isGone?.()) throw new UserError('The model was removed while passages were being embedded.');
      const found = await reading(archive, async ({ db, meta }) => ({
        meta,
        sessions: await unchangedOf(db, [...this.#unstored]),
      }));
      if (!found?.sessions.length) return false;
      const { meta, sessions } = found;
      await amendArchive(archive, { meta, afresh }, (db) => storePassages(db, this.#model.id, sessions, this.#vectors));
      this.#stores = afresh ? 0 : this.#stores + 1;
      return true;
    };
    const write = async (): Promise<boolean> => {
      const published = await withLock(archive, publish, wait);
      this.#unstored.clear();
      return published;
    };
    return this.#options.pace?.(write) ?? write().then(() => true);
  }
}

/** An archive of an earlier release may not have had a run of this one yet. */
async function upgrade(archive: string, wait: LockWait): Promise<void> {
  const olderMeta = () => reading(archive, async ({ meta }) => (hasCurrentSchema(meta) ? null : meta));
  if (!(await olderMeta())) return;
  const write = async (): Promise<void> => {
    const older = await olderMeta();
    if (!older) return;
    await amendArchive(archive, { meta: older }, async (db) => {
      const job = { meta: await upgradeSchema(db, older), derivations: FOR_READING, signal: wait.signal };
      await withDerivations(db, { ...job, runId: randomUUID() }, async () => {});
    });
  };
  await withLock(archive, write, wait);
}

/** Null if there is no archive. */
async function reading<Result>(archive: string, read: (published: Published) => Promise<Result>) {
  const published = await openPublished(archive);
  return published && read(published).finally(() => published.close());
}
