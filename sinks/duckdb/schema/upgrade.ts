import { hashOf } from '../../../pipeline/hash.js';
import type { Database } from '../engine.js';
import { type Meta, writeMeta } from './meta.js';
import { MIGRATIONS } from './migrations.js';
import { PRIVATE_VIEWS } from './private-views.js';
import { viewsSql } from './views.js';

const VIEWS = `BEGIN; ${PRIVATE_VIEWS} ${viewsSql()} COMMIT;`;
const VIEWS_VERSION = hashOf(VIEWS);

/** Whether the tables and the views are those of this release. */
export function hasCurrentSchema(meta: Meta): boolean {
  return Number(meta.format_version) === MIGRATIONS.length && meta.views_version === VIEWS_VERSION;
}

/** Brings a writable copy to this release's format, one version at a time. Returns what it then says of itself. */
export async function upgradeSchema(db: Database, meta: Meta): Promise<Meta> {
  if (hasCurrentSchema(meta)) return meta;
  for (const migration of MIGRATIONS.slice(Number(meta.format_version))) await db.script(migration);
  await db.script(VIEWS);
  // A view that is made anew has lost its comments.
  const upgraded = {
    ...meta,
    format_version: String(MIGRATIONS.length),
    views_version: VIEWS_VERSION,
    comments_version: '',
  };
  await writeMeta(db, upgraded);
  return upgraded;
}
