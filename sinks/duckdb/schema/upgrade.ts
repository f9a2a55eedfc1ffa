import { randomBytes, randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Database } from '../engine.js';
import { APPLICATION, type Meta, writeMeta } from './meta.js';
import { MIGRATIONS } from './migrations.js';
import { PRIVATE_VIEWS } from './private-views.js';
import { VIEWS_VERSION, viewsSql } from './views.js';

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

/** Brings a writable copy to this release's format, one version at a time. */
export async function upgrade(db: Database, meta: Meta): Promise<void> {
  if (Number(meta.format_version) === MIGRATIONS.length && meta.views_version === VIEWS_VERSION) return;
  for (const migration of MIGRATIONS.slice(Number(meta.format_version))) await db.script(migration);
  await db.script(`BEGIN; ${PRIVATE_VIEWS} ${viewsSql()} COMMIT;`);
  await writeMeta(db, { ...meta, format_version: String(MIGRATIONS.length), views_version: VIEWS_VERSION });
}
