import { existsSync } from 'node:fs';
import { messageOf, UserError } from '../../pipeline/errors.js';
import type { Problem } from '../../pipeline/model.js';
import { planRun } from '../../pipeline/plan.js';
import type { UnitRecord } from '../../pipeline/ports.js';
import type { LoadTally, Progress } from '../../pipeline/run.js';
import { sessionsBySource } from '../../query/health/contents.js';
import { MODEL_ID, modelState } from '../../search/meaning/model-state.js';
import type { EmbedProgress } from '../../search/meaning/progress.js';
import { BusyError, type LockWait } from '../../sinks/duckdb/publish/lock.js';
import { openPublished } from '../../sinks/duckdb/publish/published.js';
import { touchStamp } from '../../sinks/duckdb/publish/side-files.js';
import { listIn, type Meta } from '../../sinks/duckdb/schema/meta.js';
import { type Revised, UNCHANGED } from '../../sinks/duckdb/write/revised.js';
import type { ExportResult } from '../../sinks/parquet/exported.js';
import type { UnmatchedEntry } from '../checks/fault.js';
import { namesProjects } from '../settings/privacy.js';
import {
  discover,
  type Root,
  requireNamedRoots,
  resolveRoots,
  type UnreadRoot,
  unreadRoots,
} from '../settings/roots.js';
import { loadSettings, type Settings, type SettingsOptions } from '../settings/settings.js';
import { isAskedFor, type RootOptions } from '../settings/source-choice.js';
import { isCurrent } from './derivations.js';
import type { EmbedOptions } from './embed.js';
import { asWriter, type WriteJob } from './writing.js';

export interface RunOptions extends SettingsOptions, RootOptions, LockWait {
  /** Read every file again, changed or not. Nothing is lost by it. */
  readonly full?: boolean | undefined;
  /** A folder to export to afterwards, as Parquet, with the selection of the last export there. */
  readonly export?: string | undefined;
  /** Stops the run, and leaves the archive as it was. Once the archive is published, it stops only what follows. */
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
  /** Called while passages are embedded for search by meaning. The rows are published by then. */
  readonly onEmbedding?: ((progress: EmbedProgress) => void) | undefined;
  /** @internal Called before a load, once its code has been loaded. */
  readonly onLoading?: (() => void) | undefined;
}

export interface Embedded {
  /** Passages that were given a vector, for search by meaning. */
  readonly passages_embedded: number;
  /** Why some still wait for one. What was loaded is in the archive all the same. */
  readonly embedding_error: string | null;
}

/** What `run --json` prints. */
export interface RunResult extends Revised, Embedded {
  readonly archive: string;
  readonly started_at: string;
  readonly finished_at: string;
  /** Whether any root holds a session. */
  readonly found_history: boolean;
  readonly roots: readonly Root[];
  /** Roots that exist, of sources that this run left alone. */
  readonly unread_roots: readonly UnreadRoot[];
  /** Sources whose stores gave the archive their first sessions. */
  readonly new_sources: readonly { readonly source: string; readonly sessions: number }[];
  readonly units_unchanged: number;
  /** Damage in what this run read. */
  readonly problems: readonly Problem[];
  /** New sessions that were not loaded, since they may be of an excluded project and their store's index is unreadable. */
  readonly waiting: readonly string[];
  /** Entries of `exclude` and `noRecall` that match no session. Only a run that changed the archive looks for them. */
  readonly unmatched_entries: readonly UnmatchedEntry[];
  /** Kinds of record that this release does not know, in what this run read. */
  readonly unknown_kinds: Readonly<Record<string, number>>;
  /** Null if none was asked for, if it failed, or if there is no archive yet. */
  readonly export: ExportResult | null;
  /** Why the export failed. What was loaded is in the archive all the same. */
  readonly export_error: string | null;
}

type ExportOutcome = Pick<RunResult, 'export' | 'export_error'>;

/**
 * Loads what changed in the stores into the archive.
 * Damaged input, and a failed export or embedding, are reported in the result. Any other failure rejects.
 */
export async function run(options: RunOptions = {}): Promise<RunResult> {
  const settings = await loadSettings(options);
  let before: Meta | null = null;
  const loaded = await load(settings, options, ({ meta }) => {
    before = meta;
  });
  const exported = await exportAfter(settings, options);
  const { signal, lockWaitMs, onEmbedding: onProgress } = options;
  const embedded = await embedAfter(settings, { signal, lockWaitMs, onProgress }, before, loaded);
  return { ...loaded, ...exported, ...embedded };
}

/**
 * @internal Gives the new passages their vectors, if meaning is on. A failure is told in the result.
 * `meta` is from before the write. If that changed nothing and nothing waited, the archive is not even opened.
 */
export async function embedAfter(
  { db, modelsDir }: Settings,
  options: EmbedOptions,
  meta: Meta | null = null,
  write?: Revised,
): Promise<Embedded> {
  const model = modelState(modelsDir);
  const none = { passages_embedded: 0, embedding_error: null };
  if (model.state === 'damaged') return { ...none, embedding_error: model.advice };
  if (model.state !== 'on') return meta?.vectors_model ? { ...none, embedding_error: lostModel(modelsDir) } : none;
  if (write?.run_id === null && meta?.vectors_model === MODEL_ID && meta.vectors_whole === 'true') return none;
  const { embedArchive, installedModel } = await import('./embed.js');
  let done = 0;
  const onProgress = (progress: EmbedProgress): void => {
    done = progress.done;
    options.onProgress?.(progress);
  };
  const embedding_error = await embedArchive(db, installedModel(modelsDir), { ...options, onProgress }).then(
    () => null,
    (error) => (options.signal?.aborted ? 'Stopped. The next run embeds the rest.' : messageOf(error)),
  );
  return { passages_embedded: done, embedding_error };
}

function lostModel(modelsDir: string): string {
  return `The archive is set up for search by meaning, but ${modelsDir} holds no model: run \`deja-etl install meaning\`, or \`deja-etl uninstall meaning\`.`;
}

/**
 * A run that nobody typed. It has the variables of an agent, which may hide the config file that the person's own runs
 * find, and what it stored against that file's rules could only be erased for good.
 */
export async function runUnattended(options: RunOptions): Promise<Revised> {
  const settings = await loadSettings(options);
  return load(settings, options, ({ meta }) => {
    const lost = lostConfig(settings, meta, 'the hook');
    if (lost) throw new UserError(`${lost} If yours is elsewhere, install the hooks again with --config.`);
    // To name a source takes it back, which only a person may do. The roots were chosen before it was forgotten.
    if (listIn(meta?.forgotten_sources).some((source) => isAskedFor(source, options))) {
      throw new BusyError('A source was forgotten meanwhile.');
    }
  });
}

/** @internal A sentence, if the archive was loaded under rules that these settings cannot have. */
export function lostConfig({ hasConfig, configPath }: Settings, meta: Meta | null, who: string): string | undefined {
  if (hasConfig || !(meta?.exclude_id || meta?.own_patterns === 'true')) return undefined;
  return `The archive was last loaded with "exclude" or "redact", but ${who} found no config file at ${configPath}.`;
}

async function exportAfter(settings: Settings, { export: folder, signal }: RunOptions): Promise<ExportOutcome> {
  if (folder === undefined || !existsSync(settings.db)) return { export: null, export_error: null };
  const { exportArchive } = await import('./export.js');
  return exportArchive(settings, { folder, signal }).then(
    (result) => ({ export: result, export_error: null }),
    (error) => ({ export: null, export_error: messageOf(error) }),
  );
}

async function load(
  settings: Settings,
  options: RunOptions,
  check?: (job: WriteJob) => void,
): Promise<Omit<RunResult, keyof (ExportOutcome & Embedded)>> {
  const { db } = settings;
  const { signal, onProgress, lockWaitMs } = options;
  const everyRoot = resolveRoots(settings, options);
  requireNamedRoots(everyRoot);
  // The stores are listed while DuckDB starts and takes the lock. A failure is told where the list is awaited.
  const listing = Promise.resolve(everyRoot).then(discover);
  listing.catch(() => {});

  let waited = false;
  const onWait = (holder: string): void => {
    waited = true;
    options.onWait?.(holder);
  };

  return asWriter(settings, { command: 'run', signal, lockWaitMs, onWait }, async (job) => {
    check?.(job);
    const { meta, units, excludeId } = job;
    const forgotten = listIn(meta?.forgotten_sources);
    const stillForgotten = forgotten.filter((source) => !isAskedFor(source, options));
    const takesBack = stillForgotten.length < forgotten.length;
    const roots = resolveRoots(settings, options, forgotten);
    const newExclusions = meta?.exclude_id !== excludeId;
    // After a wait the list is old, perhaps older than what the other writer has loaded.
    const found = await (roots.length === everyRoot.length && !waited ? listing : discover(roots));
    const { due, unchanged, knowsHistory } = planRun(found, units, options.full || newExclusions);

    let tally: LoadTally = { sawHistory: false, ignored: 0, problems: [], unknownKinds: new Map(), waiting: new Set() };
    let revised = UNCHANGED;
    const isStale = meta !== null && !isCurrent(meta, job.derivations);
    if (due.length > 0 || isStale || takesBack) {
      // Loaded on demand: on most nights there is nothing to do.
      const { startThreads } = await import('./threads/pool.js');
      const threads = startThreads(due, { roots, redact: settings.redact });
      try {
        const { reviseArchive } = await import('./revise.js');
        // Not awaited yet, so that it loads while the archive is copied.
        const stages = import('../../pipeline/run.js');
        revised = await reviseArchive(db, job, async (writer) => {
          if (takesBack) writer.saveMeta({ forgotten_sources: stillForgotten.join(' ') });
          const { loadUnits } = await stages;
          options.onLoading?.();
          tally = await loadUnits(due, writer, { ...job, threads, onProgress });
          // What follows needs their memory, and their cores.
          await threads?.close();
          return {
            units_read: due.length,
            bytes_read: due.reduce((sum, unit) => sum + unit.size, 0),
            ignored: tally.ignored,
            damaged: tally.problems.reduce((sum, problem) => sum + problem.occurrences, 0),
          };
        });
      } finally {
        await threads?.close();
      }
    }
    if (existsSync(db)) touchStamp(db);
    const { new_sources, unmatched_entries } = await lookBack(settings, job, due, revised);
    return {
      archive: db,
      started_at: job.startedAt.toISOString(),
      finished_at: new Date().toISOString(),
      found_history: tally.sawHistory || knowsHistory,
      ...revised,
      units_unchanged: unchanged.length,
      roots,
      unread_roots: unreadRoots(settings, options, forgotten),
      new_sources,
      problems: tally.problems,
      waiting: [...tally.waiting],
      unmatched_entries,
      unknown_kinds: Object.fromEntries(tally.unknownKinds),
    };
  });
}

/** What only the published archive tells. It is opened only if there can be something to tell. */
async function lookBack(
  settings: Settings,
  { units, redactor }: WriteJob,
  read: readonly UnitRecord[],
  revised: Revised,
) {
  const fresh = new Set(revised.sessions_added > 0 ? read.map(({ source }) => source) : []);
  for (const { source, sessionIds } of units) if (sessionIds.length > 0) fresh.delete(source);
  const hasLists = revised.run_id !== null && namesProjects(settings);
  const published = (fresh.size > 0 || hasLists) && (await openPublished(settings.db));
  if (!published) return { new_sources: [], unmatched_entries: [] };
  try {
    const privacy = hasLists ? await import('../checks/privacy.js') : undefined;
    return {
      new_sources: (await sessionsBySource(published.db)).filter(({ source }) => fresh.has(source)),
      unmatched_entries: (await privacy?.unmatchedEntries(published, settings, redactor)) ?? [],
    };
  } finally {
    published.close();
  }
}
