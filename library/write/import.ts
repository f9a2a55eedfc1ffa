import { existsSync, statSync } from 'node:fs';
import { UserError } from '../../pipeline/errors.js';
import { type Delivery, mergeDeliveries } from '../../pipeline/merge/dedup.js';
import { mergeFacts, withLogsInOrder } from '../../pipeline/merge/merge.js';
import { type Session, splitSessionId } from '../../pipeline/model.js';
import { realPath } from '../../pipeline/paths/real-path.js';
import { dropRecalled } from '../../pipeline/stages/drop-recalled.js';
import { judgeSession } from '../../pipeline/stages/judge.js';
import { priceSession } from '../../pipeline/stages/price.js';
import { redactSession } from '../../pipeline/stages/redact.js';
import { type Damage, findDamage } from '../../query/health/damage.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { confineReader } from '../../sinks/duckdb/memory-limits.js';
import type { LockWait } from '../../sinks/duckdb/publish/lock.js';
import { listIn, type Meta } from '../../sinks/duckdb/schema/meta.js';
import { readForgottenWork } from '../../sinks/duckdb/write/copies.js';
import { readKeptOut } from '../../sinks/duckdb/write/exclusions.js';
import { readWorktrees } from '../../sinks/duckdb/write/projects.js';
import { NO_INTAKE, type Revised } from '../../sinks/duckdb/write/revised.js';
import { allSessions, readSessions } from '../../sinks/duckdb/write/stored-sessions.js';
import type { OtherArchive } from '../../sinks/duckdb/write/transfer.js';
import type { Writer } from '../../sinks/duckdb/write/writer.js';
import { openReader } from '../archive/reader.js';
import { describeLoss } from '../checks/damage.js';
import type { Settings } from '../settings/settings.js';
import { takeShortcuts } from './import-shortcuts.js';
import { type ArchiveIds, isWithdrawn, suppliersOf } from './import-suppliers.js';
import { reviseArchive } from './revise.js';
import { type Embedded, embedAfter, type RunOptions } from './run.js';
import { asWriter, type WriteJob } from './writing.js';

export interface ImportResult extends Revised, Embedded {
  /** Null unless the other archive is damaged. All that could be read of it was merged. */
  readonly damage: string | null;
  readonly sessions_lost: readonly string[];
}

/** Merges another archive into this one, under this one's redaction rules and exclusions. The other is only read. */
export async function importArchive(
  settings: Settings,
  file: string,
  options: LockWait & Pick<RunOptions, 'onEmbedding'> = {},
): Promise<ImportResult> {
  const { onEmbedding: onProgress, ...wait } = options;
  const { before, ...merged } = await merge(settings, file, wait);
  return { ...merged, ...(await embedAfter(settings, { ...wait, onProgress }, before, merged)) };
}

async function merge(settings: Settings, file: string, wait: LockWait) {
  if (!existsSync(file)) throw new UserError(`There is no archive to import at ${file}.`);
  const path = realPath(file);
  if (path === settings.db) throw new UserError(`${file} is the archive itself.`);
  const opened = identityOf(path);
  const isSameFile = (): boolean => identityOf(path) === opened;
  const other = await openReader(path, { viewsOnly: true });
  try {
    if (other.meta.demo !== String(settings.demo)) throw new UserError('The demo and real history cannot be merged.');
    const damage = await findDamage(other.db);
    const revised = await asWriter(settings, { command: 'import', ...wait }, async (job) => ({
      before: job.meta,
      ...(await reviseArchive(settings.db, job, async (writer, memoryLimit) => {
        await confineReader(other.db, memoryLimit);
        if (job.meta === null) writer.saveMeta(inheritedMeta(other.meta, damage));
        await copyTombstones(other.db, writer, damage);
        await mergeSessions({ ...other, isSameFile }, writer, job, damage);
        return NO_INTAKE;
      })),
    }));
    return { ...revised, damage: damage && describeLoss(damage), sessions_lost: damage?.lost ?? [] };
  } finally {
    other.close();
  }
}

/** Changes when another file takes the place of this one. */
function identityOf(path: string): string {
  const file = statSync(path, { throwIfNoEntry: false });
  return [file?.dev, file?.ino, file?.size, file?.mtimeMs].join();
}

/**
 * An archive that an import makes leaves out the sources that the other did. If it replaces a damaged one, it takes its
 * name too: an export then stops to ask, where under a new name it would share everything.
 */
function inheritedMeta({ forgotten_sources = '', archive_name }: Meta, damage: Damage | null): Partial<Meta> {
  return { forgotten_sources, ...(damage ? { archive_name } : {}) };
}

async function copyTombstones(db: Database, writer: Writer, damage: Damage | null): Promise<void> {
  if (damage?.tables.includes('barred')) return;
  for (const [id, reason] of await readKeptOut(db)) if (reason === 'forgotten') writer.exclusions.add(id, reason);
  if (!damage?.tables.includes('withheld_work')) writer.copies.adopt(await readForgottenWork(db));
}

async function mergeSessions(other: OtherArchive, writer: Writer, job: WriteJob, damage: Damage | null): Promise<void> {
  const { meta, redactor, signal } = job;
  const sameRules = other.meta.rules_id === redactor.rulesId;
  const ids = { theirs: other.meta.archive_id, ours: meta?.archive_id };
  const forgotten = listIn(meta?.forgotten_sources);
  if (!damage?.tables.includes('worktrees')) {
    for (const [folder, checkout] of await readWorktrees(other.db)) job.projects.remember(folder, checkout);
  }
  const done = damage ? new Set() : await takeShortcuts(other, writer, job, ids);
  const rest = { has: (sessionNo: number) => !done.has(sessionNo) };
  for await (const group of damage ? oneByOne(other.db, damage.whole) : allSessions(other.db, rest)) {
    signal?.throwIfAborted();
    const sessions = [...group.values()].filter(({ id }) => !forgotten.includes(splitSessionId(id).source));
    const ours = await writer.load(sessions.map(({ id }) => id));
    const deliveries = sessions
      .map((session) => withLogsInOrder(dropRecalled(session)))
      .map((session) => priceSession(sameRules ? session : redactSession(session, redactor)))
      .map(judgeSession)
      .flatMap((session) => deliveriesOf(session, ours.get(session.id), ids));
    await writer.save(mergeDeliveries(writer, ours, deliveries, job).changes);
  }
}

/** Reading several at once could touch a damaged block that lies between them. */
async function* oneByOne(db: Database, sessionNos: readonly number[]): AsyncIterable<Map<number, Session>> {
  for (const sessionNo of sessionNos) yield await readSessions(db, [sessionNo]);
}

/**
 * Where both archives hold the same revision, ours stays: theirs may have been through patterns that we do not want.
 * The other archive counts as a unit, which supplies what is still at a source.
 */
function deliveriesOf(theirs: Session, ours: Session | undefined, ids: ArchiveIds): Delivery[] {
  const { id } = theirs;
  const known = new Map(ours?.entries.map((entry) => [entry.key, entry]));
  const entries = theirs.entries.map((entry) => ({
    ...entry,
    suppliers: suppliersOf(entry.suppliers, known.get(entry.key)?.suppliers, ids),
  }));
  const facts = mergeFacts(theirs.facts, ours?.facts ?? {});
  const former = new Set(ours?.entries.flatMap(({ suppliers }) => suppliers));
  // A clean delivery wins ties, so only empty ones are clean: they withdraw what the other supplied last time.
  const withdrawals = [...former]
    .filter((supplier) => isWithdrawn(supplier, ids))
    .map((cleanUnit) => ({ session: { id, facts: {}, entries: [] }, cleanUnit }));
  return [...withdrawals, { session: { id, facts, entries }, cleanUnit: null }];
}
