import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { messageOf, systemCode, UserError } from '../../../pipeline/errors.js';
import type { Privacy } from '../../../pipeline/merge/dedup.js';
import { PRICES } from '../../../pipeline/prices.js';
import type { Redactor } from '../../../pipeline/secrets/redactor.js';
import { isDuckDbError } from '../errors.js';
import { withEnoughMemory } from '../memory-limits.js';
import { sideFiles } from '../publish/side-files.js';
import { Snapshot } from '../publish/snapshot.js';
import { type Meta, writeMeta } from '../schema/meta.js';
import { newMeta, upgrade } from '../schema/upgrade.js';
import type { Intake, Revised } from './revised.js';
import { RowAppender } from './row-appender.js';
import type { OpenIndex } from './search-index.js';
import { type WriteResult, Writer } from './writer.js';

/** A command that changes the archive, and the settings that it runs under. */
export interface WriteJob extends Privacy {
  readonly command: 'run' | 'import' | 'forget';
  readonly startedAt: Date;
  /** Of the archive as it stands; null if there is none yet. */
  readonly meta: Meta | null;
  /** Whether an earlier release wrote it. It is then published again, even if nothing else changes. */
  readonly outdated: boolean;
  readonly openIndex: OpenIndex;
  readonly demo: boolean;
  readonly redactor: Redactor;
  /** Names the `exclude` list in force. */
  readonly excludeId: string;
  /** Names the `projectAliases` in force. Empty without any. */
  readonly aliasesId: string;
  readonly signal?: AbortSignal | undefined;
}

/** It may be called again, with a fresh snapshot. */
type Work = (writer: Writer) => Promise<Intake>;

/** Lets `work` change a snapshot, and publishes that if it differs. The caller holds the lock. */
export function reviseArchive(archive: string, job: WriteJob, work: Work): Promise<Revised> {
  return withEnoughMemory((memoryLimit) => revise(archive, job, work, memoryLimit));
}

async function revise(archive: string, job: WriteJob, work: Work, memoryLimit: string): Promise<Revised> {
  const { meta: before, redactor, signal } = job;
  const meta = before ?? newMeta(job.demo);
  const runId = randomUUID();
  let snapshot: Snapshot | undefined;
  try {
    snapshot = await Snapshot.stage(before && archive, sideFiles(archive).staging, memoryLimit);
    await upgrade(snapshot.db, meta);
    const writer = await Writer.open(snapshot.db, await job.openIndex(snapshot.db, meta.index_version, signal), {
      ...job,
      runId,
    });
    let intake: Intake;
    let outcome: WriteResult;
    try {
      if (meta.rules_id !== redactor.rulesId) await writer.redactAll(redactor, signal);
      if (meta.prices_date !== PRICES.date) await writer.priceAll(signal);
      if (job.command !== 'forget' && meta.exclude_id !== job.excludeId)
        await writer.startExclusions(meta.exclude_id, job.excludeId);
      if ((meta.aliases_id ?? '') !== job.aliasesId) writer.saveMeta({ aliases_id: job.aliasesId });
      intake = await work(writer);
      outcome = await writer.finish();
    } finally {
      await writer.close();
    }

    const changes = { ...outcome.changes, excluded_but_archived: outcome.excludedButArchived };
    const worthKeeping = before
      ? outcome.differs || job.outdated
      : outcome.changedSessions || intake.damaged > 0 || job.command === 'import';
    if (!worthKeeping) return { run_id: null, ...intake, ...changes };
    const revised = { run_id: runId, ...intake, ...changes };
    await recordRun(snapshot, job, revised);
    if (outcome.erased || (before && (await needsCompacting(snapshot, before, archive)))) {
      await writeMeta(snapshot.db, { fresh_bytes: '' });
      await snapshot.purge();
    }
    await snapshot.publish(archive, signal);
    return revised;
  } catch (error) {
    throw withAdvice(error, archive);
  } finally {
    await snapshot?.discard();
  }
}

/**
 * Each night leaves dead rows, free blocks and a short row group. To write the file afresh whenever it has grown by a
 * quarter bounds that waste, and over the archive's life costs a few copies of it.
 */
async function needsCompacting(snapshot: Snapshot, { fresh_bytes }: Meta, archive: string): Promise<boolean> {
  const fresh = Number(fresh_bytes || statSync(archive).size);
  if (!fresh_bytes) await writeMeta(snapshot.db, { fresh_bytes: String(fresh) });
  return (await snapshot.size()) > Math.max(MOST_GROWTH * fresh, NEGLIGIBLE_BYTES);
}

const MOST_GROWTH = 1.25;
const NEGLIGIBLE_BYTES = 2_000_000;

const INTACT = 'The archive is as it was. A run needs free space for a second copy of it, and at times for a third.';

function withAdvice(error: unknown, archive: string): unknown {
  if (systemCode(error) !== undefined || isDuckDbError(error, 'cannot-write')) {
    return new UserError(`Cannot write beside ${archive}: ${messageOf(error)}\n${INTACT}`);
  }
  if (error instanceof Error && 'code' in error && error.code === 'ERR_WORKER_OUT_OF_MEMORY') {
    return new UserError('The thread that builds the search index ran out of memory. The archive is as it was.');
  }
  return error;
}

function recordRun({ db }: Snapshot, { command, startedAt }: WriteJob, run: Revised): Promise<void> {
  return RowAppender.use(db, 'runs', (table) => {
    table.append([
      run.run_id,
      command,
      startedAt.getTime(),
      Date.now(),
      run.units_read,
      run.bytes_read,
      run.sessions_added,
      run.sessions_changed,
      run.sessions_erased,
      run.entries_added,
      run.entries_changed,
      run.ignored,
      run.damaged,
    ]);
  });
}
