import { INDEX_VERSION } from './index/version.js';
import type { Meta } from './meta.js';
import { MIGRATIONS } from './migrations.js';
import { VIEWS_VERSION } from './views.js';

/** Whether the tables, the views and the search index are all those of this release. */
export function isUpToDate(meta: Meta): boolean {
  return (
    Number(meta.format_version) === MIGRATIONS.length &&
    meta.views_version === VIEWS_VERSION &&
    meta.index_version === INDEX_VERSION
  );
}
