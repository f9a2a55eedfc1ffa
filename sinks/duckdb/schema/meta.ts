import type { Database } from '../engine.js';
import { isDuckDbError } from '../errors.js';
import { Refusal } from '../publish/refusal.js';
import { FIRST_SOURCES, MIGRATIONS } from './migrations.js';

export const APPLICATION = 'deja-etl';

/** What an archive says of itself. */
export interface Meta {
  readonly application: string;
  readonly format_version: string;
  /** A UUID. A copy of the file keeps it. */
  readonly archive_id: string;
  /** Its name in exports, unless the config file gives one. */
  readonly archive_name: string;
  /** `true` in an archive of the demo history. */
  readonly demo: string;
  /** Names the redaction rules that every row has been through. */
  readonly rules_id?: string;
  /** The `exclude` list under which the units were read: a hash of each project, with spaces between. */
  readonly exclude_id?: string;
  /** Names the `projectAliases` that the sessions' projects follow. */
  readonly aliases_id?: string;
  /** The day of the list prices that every estimate of cost follows. */
  readonly prices_date?: string;
  /** The size of the file when it was last written afresh. Empty until the next write, since a file cannot know its own. */
  readonly fresh_bytes?: string;
  /** The sources that it keeps to unless a call asks for more, with spaces between. Missing or empty: all of them. */
  readonly sources?: string;
  /** Likewise, those that `forget --source` took out. */
  readonly forgotten_sources?: string;
  readonly views_version?: string;
  readonly index_version?: string;
}

export function notAnArchive(path: string): Refusal {
  return new Refusal(
    'not-an-archive',
    `${path} is not a deja-etl archive.`,
    'It was left as it is. Name another file.',
  );
}

/** Refuses a database that is not ours, or whose format is newer than this release. */
export async function readMeta(db: Database, path: string): Promise<Meta> {
  const latest = MIGRATIONS.length;
  const rows = await db.rows<{ key: string; value: string }>('SELECT key, value FROM _etl.meta').catch((error) => {
    throw isDuckDbError(error, 'other-schema') ? notAnArchive(path) : error;
  });
  const meta = Object.fromEntries(rows.map(({ key, value }) => [key, value])) as Partial<Meta>;
  if (meta.application !== APPLICATION) throw notAnArchive(path);
  if (!(Number(meta.format_version) <= latest)) {
    throw new Refusal(
      'newer-format',
      `${path} has format ${meta.format_version}, and this release reads formats up to ${latest}.`,
      'It was left as it is. Update deja-etl.',
    );
  }
  // Said here, because a run chooses its sources before it migrates. The migration then stores it with the rest.
  return (meta.format_version === '1' ? { ...meta, sources: FIRST_SOURCES.join(' ') } : meta) as Meta;
}

export async function writeMeta(db: Database, values: Partial<Meta>): Promise<void> {
  const parameters = { keys: Object.keys(values), values: Object.values(values) };
  await db.run('DELETE FROM _etl.meta WHERE list_contains($keys, key)', parameters);
  await db.run('INSERT INTO _etl.meta SELECT unnest($keys), unnest($values)', parameters);
}
