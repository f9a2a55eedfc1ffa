import { randomUUID } from 'node:crypto';
import { messageOf, systemCode, UserError } from '../../pipeline/errors.js';
import type { Redactor } from '../../pipeline/secrets/redactor.js';
import { withEnoughMemory } from './memory-limits.js';
import type { Meta } from './meta.js';
import type { Intake, Revised } from './revised.js';
import { RowAppender } from './row-appender.js';
import { sideFiles } from './side-files.js';
import { Snapshot } from './snapshot.js';
import { isUpToDate } from './up-to-date.js';
import { newMeta, upgrade } from './upgrade.js';
import { type Outcome, Writer } from './writer.js';

export interface Occasion {
  readonly command: 'run' | 'import' | 'forget';
  readonly startedAt: Date;
  /** Of the archive as it stands; null if there is none yet. */
  readonly meta: Meta | null;
  readonly demo: boolean;
  readonly redactor: Redactor;
  /** Names the `exclude` list in force. */
  readonly excludeId: string;
  readonly signal?: AbortSignal | undefined;
}

/** It may be called again, with a fresh snapshot. */
type Work = (writer: Writer) => Promise<Intake>;

/** Lets `work` change a snapshot, and publishes that if it differs. The caller holds the lock. */
export function reviseArchive(archive: string, occasion: Occasion, work: Work): Promise<Revised> {
  return withEnoughMemory((memoryLimit) => revise(archive, occasion, work, memoryLimit));
}

async function revise(archive: string, occasion: Occasion, work: Work, memoryLimit: string): Promise<Revised> {
  const { meta: before, redactor, signal } = occasion;
  const meta = before ?? newMeta(occasion.demo);
  const runId = randomUUID();
  let snapshot: Snapshot | undefined;
  try {
    snapshot = await Snapshot.stage(before && archive, sideFiles(archive).staging, memoryLimit);
    await upgrade(snapshot.db, meta);
    const writer = await Writer.open(snapshot.db, meta, runId, signal);
    let intake: Intake;
    let outcome: Outcome;
    try {
      if (meta.rules_id !== redactor.rulesId) await writer.redactAll(redactor, signal);
      if (occasion.command !== 'forget' && meta.exclude_id !== occasion.excludeId)
        await writer.startExclusions(meta.exclude_id, occasion.excludeId);
      intake = await work(writer);
      outcome = await writer.finish();
    } finally {
      await writer.close();
    }

    const { changes } = outcome;
    const worthKeeping = before
      ? outcome.differs || !isUpToDate(before)
      : outcome.changedSessions || intake.damaged > 0 || occasion.command === 'import';
    if (!worthKeeping) return { run_id: null, ...intake, ...changes };
    const revised = { run_id: runId, ...intake, ...changes };
    await recordRun(snapshot, occasion, revised);
    if (outcome.erased) await snapshot.purge();
    await snapshot.publish(archive, signal);
    return revised;
  } catch (error) {
    throw isWriteFailure(error)
      ? new UserError(`Cannot write beside ${archive}: ${messageOf(error)}\n${INTACT}`)
      : error;
  } finally {
    await snapshot?.discard();
  }
}

const INTACT = 'The archive is as it was. A run needs free space for a second copy of it, and forget for a third.';

function isWriteFailure(error: unknown): boolean {
  if (error instanceof UserError) return false;
  return systemCode(error) !== undefined || /Could not (write|truncate|fsync)|No space left/i.test(messageOf(error));
}

function recordRun({ db }: Snapshot, { command, startedAt }: Occasion, run: Revised): Promise<void> {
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
