import { UserError } from '../../pipeline/errors.js';
import { openPublished, type Published, type ReadOptions } from '../../sinks/duckdb/publish/published.js';

/** The file as it is, whichever release wrote it. */
export async function openExisting(path: string, options?: ReadOptions): Promise<Published> {
  const published = await openPublished(path, options);
  if (published) return published;
  throw new UserError(`There is no archive at ${path}. Run \`deja-etl run\` first, or name one with --db.`);
}
