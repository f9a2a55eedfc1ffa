import { randomBytes, randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Database } from '../engine.js';
import { isDuckDbError } from '../errors.js';
import { Refusal } from '../publish/refusal.js';
import { MIGRATIONS } from './migrations.js';

const APPLICATION = 'deja-etl';

/** Where each derivation stores its version. `exclude_id` is a list, with a hash of each excluded project. */
export type VersionKey =
  | `${'comments' | 'recalled' | 'order' | 'outcomes' | 'prices' | 'copies' | 'openings' | 'chats' | 'projects' | 'index' | 'passages'}_version`
  | 'rules_id'
  | 'exclude_id';

/** What an archive says of itself. */
export interface Meta extends Readonly<Partial<Record<VersionKey, string>>> {
  readonly application: string;
  readonly format_version: string;
  readonly views_version?: string;
  /** A UUID. A copy of the file keeps it. */
  readonly archive_id: string;
  /** Its name in exports, unless the config file gives one. */
  readonly archive_name: string;
  /** `true` in an archive of the demo history. */
  readonly demo: string;
  /** The day of the list prices that every estimate of cost follows. */
  readonly prices_date?: string;
  /** `true` if its rules of redaction include patterns from a config file. */
  readonly own_patterns?: string;
  /** The size of the file when it was last written afresh. Empty until the next write, since a file cannot know its own. */
  readonly fresh_bytes?: string;
  /** The model that made its vectors, if it has any. */
  readonly vectors_model?: string;
  /** `true` while no session waits for that model. */
  readonly vectors_whole?: string;
  /** A list of the sources that `forget --source` took out. */
  readonly forgotten_sources?: string;
}

/** The items of a list in `Meta`, which has spaces between them. */
export function listIn(list = ''): string[] {
  return list.split(' ').filter(Boolean);
}

/** The identity of an archive that is yet to be made: it has format 0, so every migration applies. */
export function newMeta(demo: boolean): Meta {
  const host =
    hostname()
      .split('.')[0]
      ?.toLowerCase()
      .replace(/[^a-z0-9-]/g, '') || 'archive';
  return {
    application: APPLICATION,
    format_version: '0',
    archive_id: randomUUID(),
    archive_name: `${demo ? 'demo' : host}-${randomBytes(3).toString('hex')}`,
    demo: String(demo),
  };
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
  return meta as Meta;
}

export async function writeMeta(db: Database, values: Partial<Meta>): Promise<void> {
  const parameters = { keys: Object.keys(values), values: Object.values(values) };
  await db.run('DELETE FROM _etl.meta WHERE list_contains($keys, key)', parameters);
  await db.run('INSERT INTO _etl.meta SELECT unnest($keys), unnest($values)', parameters);
}
