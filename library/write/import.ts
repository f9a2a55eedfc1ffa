import { existsSync, realpathSync } from 'node:fs';
import { UserError } from '../../pipeline/errors.js';
import { type Delivery, mergeDeliveries } from '../../pipeline/merge/dedup.js';
import { mergeFacts } from '../../pipeline/merge/merge.js';
import type { Session } from '../../pipeline/model.js';
import { redactSession } from '../../pipeline/stages/redact.js';
import { readForgottenWork } from '../../sinks/duckdb/write/copies.js';
import { readExclusions } from '../../sinks/duckdb/write/exclusions.js';
import { readWorktrees } from '../../sinks/duckdb/write/projects.js';
import { reviseArchive } from '../../sinks/duckdb/write/revise.js';
import { NO_INTAKE, type Revised } from '../../sinks/duckdb/write/revised.js';
import { allSessions } from '../../sinks/duckdb/write/stored-sessions.js';
import { openReader } from '../archive/reader.js';
import type { Settings } from '../settings/settings.js';
import { asWriter } from './writing.js';

/** Merges another archive into this one, under this one's redaction rules and exclusions. The other is only read. */
export async function importArchive(settings: Settings, file: string, signal?: AbortSignal): Promise<Revised> {
  if (!existsSync(file)) throw new UserError(`There is no archive to import at ${file}.`);
  const path = realpathSync(file);
  if (path === settings.db) throw new UserError(`${file} is the archive itself.`);
  const other = await openReader(path);
  try {
    if (other.meta.demo !== String(settings.demo)) throw new UserError('The demo and real history cannot be merged.');
    return await asWriter(settings, { command: 'import', signal }, (job) =>
      reviseArchive(settings.db, job, async (writer) => {
        const { meta, redactor } = job;
        const sameRules = other.meta.rules_id === redactor.rulesId;
        const supplier = other.meta.archive_id === meta?.archive_id ? null : `archive:${other.meta.archive_id}`;
        for (const [id, reason] of await readExclusions(other.db))
          if (reason === 'forgotten') writer.keepOut(id, reason);
        writer.adoptWithheld(await readForgottenWork(other.db));
        for (const [folder, checkout] of await readWorktrees(other.db)) job.projects.remember(folder, checkout);
        for await (const sessions of allSessions(other.db)) {
          signal?.throwIfAborted();
          const ours = await writer.load([...sessions.values()].map(({ id }) => id));
          const deliveries = [...sessions.values()].flatMap((session) =>
            deliveriesOf(sameRules ? session : redactSession(session, redactor), ours.get(session.id), supplier),
          );
          await writer.save(mergeDeliveries(writer, ours, deliveries, job).changes);
        }
        return NO_INTAKE;
      }),
    );
  } finally {
    other.close();
  }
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
