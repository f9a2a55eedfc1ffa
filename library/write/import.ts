import { existsSync } from 'node:fs';
import { UserError } from '../../pipeline/errors.js';
import { type Delivery, mergeDeliveries } from '../../pipeline/merge/dedup.js';
import { mergeFacts } from '../../pipeline/merge/merge.js';
import { type Session, splitSessionId } from '../../pipeline/model.js';
import { realPath } from '../../pipeline/paths/real-path.js';
import { judgeSession } from '../../pipeline/stages/judge.js';
import { priceSession } from '../../pipeline/stages/price.js';
import { redactSession } from '../../pipeline/stages/redact.js';
import { type Damage, findDamage } from '../../query/health/damage.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import type { Published } from '../../sinks/duckdb/publish/published.js';
import { listIn, type Meta } from '../../sinks/duckdb/schema/meta.js';
import { readForgottenWork } from '../../sinks/duckdb/write/copies.js';
import { readKeptOut } from '../../sinks/duckdb/write/exclusions.js';
import { readWorktrees } from '../../sinks/duckdb/write/projects.js';
import { NO_INTAKE, type Revised } from '../../sinks/duckdb/write/revised.js';
import { allSessions, readSessions } from '../../sinks/duckdb/write/stored-sessions.js';
import type { Writer } from '../../sinks/duckdb/write/writer.js';
import { openReader } from '../archive/reader.js';
import { describeLoss } from '../checks/damage.js';
import type { Settings } from '../settings/settings.js';
import { reviseArchive } from './revise.js';
import { asWriter, type WriteJob } from './writing.js';

export interface ImportResult extends Revised {
  /** Null unless the other archive is damaged. All that could be read of it was merged. */
  readonly damage: string | null;
  readonly sessions_lost: readonly string[];
}

/** Merges another archive into this one, under this one's redaction rules and exclusions. The other is only read. */
export async function importArchive(settings: Settings, file: string, signal?: AbortSignal): Promise<ImportResult> {
  if (!existsSync(file)) throw new UserError(`There is no archive to import at ${file}.`);
  const path = realPath(file);
  if (path === settings.db) throw new UserError(`${file} is the archive itself.`);
  const other = await openReader(path, { viewsOnly: true });
  try {
    if (other.meta.demo !== String(settings.demo)) throw new UserError('The demo and real history cannot be merged.');
    const damage = await findDamage(other.db);
    const revised = await asWriter(settings, { command: 'import', signal }, (job) =>
      reviseArchive(settings.db, job, async (writer) => {
        if (job.meta === null) writer.saveMeta(inheritedMeta(other.meta, damage));
        await copyTombstones(other.db, writer, damage);
        await mergeSessions(other, writer, job, damage);
        return NO_INTAKE;
      }),
    );
    return { ...revised, damage: damage && describeLoss(damage), sessions_lost: damage?.lost ?? [] };
  } finally {
    other.close();
  }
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

async function mergeSessions(other: Published, writer: Writer, job: WriteJob, damage: Damage | null): Promise<void> {
  const { meta, redactor, signal } = job;
  const sameRules = other.meta.rules_id === redactor.rulesId;
  const supplier = other.meta.archive_id === meta?.archive_id ? null : `archive:${other.meta.archive_id}`;
  const forgotten = listIn(meta?.forgotten_sources);
  if (!damage?.tables.includes('worktrees')) {
    for (const [folder, checkout] of await readWorktrees(other.db)) job.projects.remember(folder, checkout);
  }
  for await (const group of damage ? oneByOne(other.db, damage.whole) : allSessions(other.db)) {
    signal?.throwIfAborted();
    const sessions = [...group.values()].filter(({ id }) => !forgotten.includes(splitSessionId(id).source));
    const ours = await writer.load(sessions.map(({ id }) => id));
    const deliveries = sessions
      .map((session) => priceSession(sameRules ? session : redactSession(session, redactor)))
      .map(judgeSession)
      .flatMap((session) => deliveriesOf(session, ours.get(session.id), supplier));
    await writer.save(mergeDeliveries(writer, ours, deliveries, job).changes);
  }
}

/** Reading several at once could touch a damaged block that lies between them. */
async function* oneByOne(db: Database, sessionNos: readonly number[]): AsyncIterable<Map<number, Session>> {
  for (const sessionNo of sessionNos) yield await readSessions(db, [sessionNo]);
}

/**
 * Where both archives hold the same revision, ours stays: theirs may have been through patterns that we do not want.
 *
 * @param supplier The other archive counts as one unit, which supplies what is still at the source on its machine.
 * Null for a backup of this archive, which knows less about our own sources than we do.
 */
function deliveriesOf(theirs: Session, ours: Session | undefined, supplier: string | null): Delivery[] {
  const { id } = theirs;
  const known = new Set(ours?.entries.map(({ key }) => key));
  const entries = theirs.entries.map((entry) => {
    if (supplier === null) return known.has(entry.key) ? { ...entry, suppliers: [] } : entry;
    return { ...entry, suppliers: entry.suppliers.length > 0 ? [supplier] : [] };
  });
  const facts = mergeFacts(theirs.facts, ours?.facts ?? {});
  // A clean delivery wins ties, so only an empty one is clean: it withdraws what the supplier held last time.
  return [
    { session: { id, facts: {}, entries: [] }, cleanUnit: supplier },
    { session: { id, facts, entries }, cleanUnit: null },
  ];
}
