import { existsSync, realpathSync } from 'node:fs';
import { type Delivery, mergeDeliveries } from '../pipeline/dedup.js';
import { UserError } from '../pipeline/errors.js';
import type { Session } from '../pipeline/model.js';
import { redactSession } from '../pipeline/redact.js';
import { readBars } from '../sinks/duckdb/bars.js';
import { openReader } from '../sinks/duckdb/reader.js';
import { reviseArchive } from '../sinks/duckdb/revise.js';
import { NO_INTAKE, type Revised } from '../sinks/duckdb/revised.js';
import { allSessions } from '../sinks/duckdb/stored-sessions.js';
import type { Settings } from './settings.js';
import { asWriter } from './writing.js';

/** Merges another archive into this one, under this one's redaction rules and exclusions. The other is only read. */
export async function importArchive(settings: Settings, file: string, signal?: AbortSignal): Promise<Revised> {
  if (!existsSync(file)) throw new UserError(`There is no archive to import at ${file}.`);
  const path = realpathSync(file);
  if (path === settings.db) throw new UserError(`${file} is the archive itself.`);
  const other = await openReader(path);
  try {
    if (other.meta.demo !== String(settings.demo)) throw new UserError('The demo and real history cannot be merged.');
    const supplier = `archive:${other.meta.archive_id}`;
    return await asWriter(settings, { command: 'import', signal }, (occasion) =>
      reviseArchive(settings.db, occasion, async (writer) => {
        for (const [id, reason] of await readBars(other.db)) if (reason === 'forgotten') writer.bar(id, reason);
        for await (const sessions of allSessions(other.db)) {
          signal?.throwIfAborted();
          const deliveries = [...sessions.values()].map((session) =>
            deliveryOf(redactSession(session, occasion.redactor), supplier),
          );
          await writer.save(await mergeDeliveries(writer, deliveries, settings.exclude));
        }
        return NO_INTAKE;
      }),
    );
  } finally {
    other.close();
  }
}

/** The other archive counts as one unit, which supplies what is still at the source on its machine. */
function deliveryOf(session: Session, supplier: string): Delivery {
  const entries = session.entries.map((entry) => ({
    ...entry,
    suppliers: entry.suppliers.length > 0 ? [supplier] : [],
  }));
  return { session: { ...session, entries }, cleanUnit: supplier };
}
