import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { messageOf, systemCode, UserError } from '../../pipeline/errors.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { isDuckDbError } from '../../sinks/duckdb/errors.js';
import { withEnoughMemory } from '../../sinks/duckdb/memory-limits.js';
import { sideFiles } from '../../sinks/duckdb/publish/side-files.js';
import { Snapshot } from '../../sinks/duckdb/publish/snapshot.js';
import { type Meta, newMeta, writeMeta } from '../../sinks/duckdb/schema/meta.js';
import { upgradeSchema } from '../../sinks/duckdb/schema/upgrade.js';
import type { Intake, Revised } from '../../sinks/duckdb/write/revised.js';
import { RowAppender } from '../../sinks/duckdb/write/row-appender.js';
import type { Writer } from '../../sinks/duckdb/write/writer.js';
import { withDerivations } from './derive.js';
import type { WriteJob } from './writing.js';

/** It may be called again, with a fresh snapshot and a higher limit on DuckDB's memory. */
type Work = (writer: Writer, memoryLimit: string) => Promise<Intake>;

/** Lets `work` change a snapshot, and publishes that if it differs. The caller holds the lock. */
export function reviseArchive(archive: string, job: WriteJob, work: Work): Promise<Revised> {
  return withEnoughMemory((memoryLimit) => revise(archive, job, work, memoryLimit));
}

async function revise(archive: string, job: WriteJob, work: Work, memoryLimit: string): Promise<Revised> {
  const { meta: before, signal } = job;
  const runId = randomUUID();
  let snapshot: Snapshot | undefined;
  try {
    snapshot = await Snapshot.stage(before && archive, sideFiles(archive).staging, memoryLimit);
    const meta = await upgradeSchema(snapshot.db, before ?? newMeta(job.demo));
    const { result: intake, ...outcome } = await withDerivations(snapshot.db, { ...job, meta, runId }, (writer) => {
      for (const [folder, checkout] of writer.projects.worktrees) job.projects.remember(folder, checkout);
      return work(writer, memoryLimit);
    });
    const worthKeeping = before
      ? outcome.differs
      : outcome.changedSessions || outcome.newExclusions || intake.damaged > 0 || job.command === 'import';
    const revised = { run_id: worthKeeping ? runId : null, ...intake, ...outcome.changes };
    if (!worthKeeping) return revised;
    await recordRun(snapshot, job, revised);
    const mostBytes = before ? await allowedBytes(snapshot, before, archive) : Number.POSITIVE_INFINITY;
    await snapshot.publish(archive, outcome.erased ? 0 : mostBytes, signal);
    return revised;
  } catch (error) {
    throw withAdvice(error, archive);
  } finally {
    await snapshot?.discard();
  }
}

/**
 * Like `reviseArchive`, for a change that is no run: it follows from the rows, and needs no settings.
 * `afresh` copies the live rows to a new file, which leaves the bytes of all others behind.
 */
export function amendArchive(
  archive: string,
  { meta, afresh = false }: { readonly meta: Meta; readonly afresh?: boolean },
  work: (db: Database) => Promise<void>,
): Promise<void> {
  return withEnoughMemory(async (memoryLimit) => {
    let snapshot: Snapshot | undefined;
    try {
      snapshot = await Snapshot.stage(archive, sideFiles(archive).staging, memoryLimit);
      await work(snapshot.db);
      await snapshot.publish(archive, afresh ? 0 : await allowedBytes(snapshot, meta, archive));
    } catch (error) {
      throw withAdvice(error, archive);
    } finally {
      await snapshot?.discard();
    }
  });
}

/**
 * Each night leaves dead rows, free blocks and a short row group. To write the file afresh whenever it has grown by a
 * quarter bounds that waste, and over the archive's life costs a few copies of it.
 */
async function allowedBytes(snapshot: Snapshot, { fresh_bytes }: Meta, archive: string): Promise<number> {
  const fresh = Number(fresh_bytes || statSync(archive).size);
  if (!fresh_bytes) await writeMeta(snapshot.db, { fresh_bytes: String(fresh) });
  return Math.max(MOST_GROWTH * fresh, NEGLIGIBLE_BYTES);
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
  const read = [run.units_read, run.bytes_read];
  const sessions = [run.sessions_added, run.sessions_changed, run.sessions_erased];
  const counts = [...read, ...sessions, run.entries_added, run.entries_changed, run.ignored, run.damaged];
  return RowAppender.insert(db, 'runs', [[run.run_id, command, startedAt.getTime(), Date.now(), ...counts]]);
}
