// Which repository a question is about.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { below } from '../../pipeline/paths/logged-paths.js';
import { scratchFolder } from '../../pipeline/paths/scratch-folder.js';
import { absolutePath } from '../../pipeline/paths/typed-paths.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { type Filter, filterSql } from '../filter.js';
import { git } from './git.js';

export interface Whereabouts {
  readonly db: Database;
  readonly filter: Filter;
  readonly repo: string | undefined;
  readonly isDemo: boolean;
}

/** Lends the folder that is named, else the demo's repository, else that of the filter's project, else the current one. */
export async function inFolder<Result>(
  { db, filter, repo, isDemo }: Whereabouts,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  if (repo !== undefined) return work(absolutePath(repo));
  if (!isDemo) return work((await projectFolder(db, filter)) ?? process.cwd());
  const { folder, remove } = scratchFolder();
  try {
    return await work(await makeDemoRepository(folder));
  } finally {
    remove();
  }
}

async function projectFolder(db: Database, filter: Filter): Promise<string | undefined> {
  if (filter.projects.length !== 1) return undefined;
  const { session, parameters } = await filterSql(db, filter);
  const rows = await db.rows<{ root: string; dir: string }>(
    `SELECT project_root AS root, project_dir AS dir FROM _etl.shown_sessions
     WHERE ${session} AND project_root IS NOT NULL GROUP BY ALL ORDER BY max(updated_at) DESC`,
    parameters,
  );
  const here = process.cwd();
  if (rows.some(({ root, dir }) => [root, dir].some((folder) => below(folder, here) !== null))) return here;
  return rows.find(({ root }) => existsSync(root))?.root;
}

async function makeDemoRepository(parent: string): Promise<string> {
  const manifest = createRequire(import.meta.url).resolve('deja-etl/package.json');
  const history = readFileSync(join(dirname(manifest), 'fixtures', 'demo', 'shop.fast-import'), 'utf8');
  const folder = join(parent, 'shop');
  await git(parent, ['init', '--quiet', '--bare', '--template=', folder]);
  await git(folder, ['fast-import', '--quiet'], history);
  await git(folder, ['symbolic-ref', 'HEAD', 'refs/heads/main']);
  return folder;
}
