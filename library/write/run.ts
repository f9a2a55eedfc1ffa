import { existsSync } from 'node:fs';
import { messageOf } from '../../pipeline/errors.js';
import type { Problem } from '../../pipeline/model.js';
import { planRun } from '../../pipeline/plan.js';
import type { UnitRecord } from '../../pipeline/ports.js';
import type { LoadTally, Progress } from '../../pipeline/run.js';
import type { Redactor } from '../../pipeline/secrets/redactor.js';
import { sessionsBySource } from '../../query/health/contents.js';
import { openPublished } from '../../sinks/duckdb/publish/published.js';
import { touchStamp } from '../../sinks/duckdb/publish/side-files.js';
import { type Revised, UNCHANGED } from '../../sinks/duckdb/write/revised.js';
import { readUnits } from '../../sinks/duckdb/write/units.js';
import type { ExportResult } from '../../sinks/parquet/exported.js';
import type { UnmatchedEntry } from '../checks/fault.js';
import {
  discover,
  type Root,
  requireNamedRoots,
  resolveRoots,
  type UnreadRoot,
  unreadRoots,
} from '../settings/roots.js';
import { loadSettings, type Settings, type SettingsOptions } from '../settings/settings.js';
import { memoryChanges, type RootOptions } from '../settings/source-choice.js';
import { isCurrent } from './derivations.js';
import { asWriter } from './writing.js';

export interface RunOptions extends SettingsOptions, RootOptions {
  /** Read every file again, changed or not. Nothing is lost by it. */
  readonly full?: boolean | undefined;
  /** A folder to export to afterwards, as Parquet, with the selection of the last export there. */
  readonly export?: string | undefined;
  /** Stops the run, and leaves the archive as it was. Once the archive is published, it stops only the export. */
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

/** What `run --json` prints. */
export interface RunResult extends Revised {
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
 * Damaged input and a failed export are reported in the result. Any other failure rejects.
 */
export async function run(options: RunOptions = {}): Promise<RunResult> {
  const settings = await loadSettings(options);
  const loaded = await load(settings, options);
  return { ...loaded, ...(await exportAfter(settings, options)) };
}

async function exportAfter(settings: Settings, { export: folder, signal }: RunOptions): Promise<ExportOutcome> {
  if (folder === undefined || !existsSync(settings.db)) return { export: null, export_error: null };
  const { exportArchive } = await import('./export.js');
  return exportArchive(settings, { folder, signal }).then(
    (result) => ({ export: result, export_error: null }),
    (error) => ({ export: null, export_error: messageOf(error) }),
  );
}

async function load(settings: Settings, options: RunOptions): Promise<Omit<RunResult, keyof ExportOutcome>> {
  const { db } = settings;
  const { signal, onProgress } = options;
  requireNamedRoots(resolveRoots(settings, options));

  return asWriter(settings, { command: 'run', signal, readFirst: readUnits }, async (job, records = []) => {
    const { meta, redactor, excludeId } = job;
    const memory = meta ?? {};
    const roots = resolveRoots(settings, options, memory);
    const toRemember = memoryChanges(memory, options);
    const newExclusions = meta?.exclude_id !== excludeId;
    const { due, unchanged, knowsHistory } = planRun(await discover(roots), records, options.full || newExclusions);

    let tally: LoadTally = { sawHistory: false, ignored: 0, problems: [], unknownKinds: new Map(), waiting: new Set() };
    let revised = UNCHANGED;
    const isStale = meta !== null && !isCurrent(meta, job.derivations);
    if (due.length > 0 || isStale || Object.keys(toRemember).length > 0) {
      // Loaded on demand: on most nights there is nothing to do.
      const [{ reviseArchive }, { loadUnits }] = await Promise.all([
        import('./revise.js'),
        import('../../pipeline/run.js'),
      ]);
      revised = await reviseArchive(db, job, async (writer) => {
        writer.saveMeta(toRemember);
        tally = await loadUnits(due, writer, { ...job, onProgress });
        return {
          units_read: due.length,
          bytes_read: due.reduce((sum, unit) => sum + unit.size, 0),
          ignored: tally.ignored,
          damaged: tally.problems.reduce((sum, problem) => sum + problem.occurrences, 0),
        };
      });
    }
    if (existsSync(db)) touchStamp(db);
    return {
      archive: db,
      started_at: job.startedAt.toISOString(),
      finished_at: new Date().toISOString(),
      found_history: tally.sawHistory || knowsHistory,
      ...revised,
      units_unchanged: unchanged.length,
      roots,
      unread_roots: unreadRoots(settings, options, memory),
      new_sources: revised.sessions_added > 0 ? await newSources(db, due, records) : [],
      problems: tally.problems,
      waiting: [...tally.waiting],
      unmatched_entries: revised.run_id === null ? [] : await unmatchedIn(settings, redactor),
      unknown_kinds: Object.fromEntries(tally.unknownKinds),
    };
  });
}

async function newSources(
  archive: string,
  read: readonly UnitRecord[],
  before: readonly UnitRecord[],
): Promise<RunResult['new_sources']> {
  const fresh = new Set(read.map(({ source }) => source));
  for (const { source, sessionIds } of before) if (sessionIds.length > 0) fresh.delete(source);
  const published = fresh.size > 0 && (await openPublished(archive));
  if (!published) return [];
  const counts = await sessionsBySource(published.db).finally(published.close);
  return counts.filter(({ source }) => fresh.has(source));
}

async function unmatchedIn(settings: Settings, redactor: Redactor): Promise<UnmatchedEntry[]> {
  const published = settings.exclude.length + settings.noRecall.length > 0 && (await openPublished(settings.db));
  if (!published) return [];
  const { unmatchedEntries } = await import('../checks/privacy.js');
  return unmatchedEntries(published, settings, redactor).finally(published.close);
}
