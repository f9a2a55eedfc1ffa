import { LOGGED_OUTCOME_SQL } from '../../pipeline/outcome.js';
import { sqlString } from '../duckdb/engine.js';
import { ENTRY_VIEWS, STORED_VIEWS, selectList, type View } from '../duckdb/schema/views.js';
import { dataFile, TABLES, type Table } from './layout.js';

/** The archive's view that a table is written from. */
export function storedView(table: Table): View {
  const view = STORED_VIEWS.find(({ name }) => name === table);
  if (!view) throw new Error(`no view ${table}`);
  return view;
}

/** Columns that the files of earlier releases lack: the type of each, and what stands in for it there. */
const ADDED_COLUMNS: Readonly<Record<string, readonly [type: string, otherwise?: string]>> = {
  git_branch: ['VARCHAR'],
  forked_from: ['VARCHAR'],
  project_root: ['VARCHAR', 'project_dir'],
  estimated_cost_usd: ['DOUBLE', 'cost_usd'],
  prompts_only: ['BOOLEAN', 'false'],
  outcome: ['VARCHAR', `CASE WHEN kind = 'command' THEN ${LOGGED_OUTCOME_SQL} END`],
  error: ['VARCHAR'],
  by_person: ['BOOLEAN', 'false'],
  cache_write_1h_tokens: ['BIGINT'],
  summed_calls: ['BIGINT'],
};

/** Adds no row, but makes sure of the columns even where every file is old. */
function missingColumns(table: Table): string {
  const nulls = storedView(table).columns.flatMap(([name]) => {
    const [type] = ADDED_COLUMNS[name] ?? [];
    return type ? `NULL::${type} AS ${name}` : [];
  });
  return nulls.length > 0 ? `\n  UNION ALL BY NAME SELECT ${nulls.join(', ')} WHERE false` : '';
}

function columnsOf(table: Table): string {
  const columns = storedView(table).columns.map(([name]) => {
    const [, otherwise] = ADDED_COLUMNS[name] ?? [];
    return otherwise ? `coalesce(${name}, ${otherwise}) AS ${name}` : name;
  });
  return columns.join(', ');
}

// DuckDB's Hive partitioning would take `archive=007` for a number, and a parent folder `project=x` for a column.
const PARTITION = String.raw`
    regexp_extract(filename, 'archive=([\w.-]+).month=[\d-]+.data.parquet$', 1) AS archive,
    regexp_extract(filename, 'month=([\d-]+).data.parquet$', 1) AS month`;

// Entries are counted in the files, so a copy that has only half arrived loses to a whole one. A session with model
// calls and no entry has no row in `sessions`. The month counts because a session can move while an export is under way.
const FULLEST = `
  SELECT session_id, archive, month
  FROM (
    SELECT session_id, archive, month, count(*) AS entries, NULL AS updated_at, NULL AS called_at
    FROM exported_entries GROUP BY session_id, archive, month
    UNION ALL SELECT session_id, archive, month, 0, updated_at, NULL FROM exported_sessions
    UNION ALL SELECT session_id, archive, month, 0, NULL, occurred_at FROM exported_usage
  )
  GROUP BY session_id, archive, month
  QUALIFY row_number() OVER (
    PARTITION BY session_id
    ORDER BY sum(entries) DESC, coalesce(max(updated_at), max(called_at)) DESC NULLS LAST, archive, month
  ) = 1`;

/**
 * Creates the public views over an export, in which each session counts once.
 * `filesOf` gives patterns. As a `TABLE`, the choice among copies is made once and not by every query.
 */
export function exportViewsSql(filesOf: (table: Table) => readonly string[], choice: 'TABLE' | 'VIEW'): string {
  return [
    ...TABLES.map(
      (table) => `VIEW exported_${table} AS
  SELECT * EXCLUDE (filename),${PARTITION}
  FROM read_parquet([${filesOf(table).map(sqlString).join(', ')}],
    filename = true, hive_partitioning = false, union_by_name = true)${missingColumns(table)}`,
    ),
    `${choice} fullest_copies AS${FULLEST}`,
    ...TABLES.map(
      (table) => `VIEW ${table} AS
  SELECT ${columnsOf(table)}, archive
  FROM exported_${table} SEMI JOIN fullest_copies USING (session_id, archive, month)`,
    ),
    ...ENTRY_VIEWS.map((view) => `VIEW ${view.name} AS\n  SELECT ${selectList(view)}, archive\n  FROM ${view.from}`),
  ]
    .map((definition) => `CREATE OR REPLACE ${definition};\n`)
    .join('\n');
}

export const VIEWS_FILE = 'views.sql';
/** A file that starts otherwise is someone else's. */
export const VIEWS_MARK = '-- Written by deja-etl export, and replaced by it while this line is here.';

/** Its paths are relative, because each machine has a synced folder in another place. */
export function viewsFileText(): string {
  return `${VIEWS_MARK}
-- The public views over every archive in this folder. A session that several hold counts once.
-- In this folder:  duckdb -init ${VIEWS_FILE}
-- From elsewhere:  SET file_search_path = '/path/to/this/folder';  and then run this file.

${exportViewsSql((table) => [dataFile(table, '*', '*')], 'VIEW')}`;
}
