import { cpSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { streamSql } from '../../../query/sql.js';
import { Database, sqlString } from '../../../sinks/duckdb/engine.js';
import { ENTRY_VIEWS } from '../../../sinks/duckdb/schema/views.js';
import { TABLES } from '../../../sinks/parquet/layout.js';
import { refuseFileWrites } from '../../../sinks/parquet/read-only.js';
import { withExport } from '../../../sinks/parquet/reader.js';
import { World } from '../../support/world.js';
import { filesIn, lakeRows } from './lake.js';
import { exportTeam, FULLEST } from './team.js';

const VIEWS = [...TABLES, ...ENTRY_VIEWS.map(({ name }) => name)];
const reader = new World();
// DuckDB gives a meaning of its own to each odd part of this path.
const folder = reader.path("project=x/it's $team [1]*");
const file = `${folder}/usage/archive=9/month=2026-09/data.parquet`;
let team: [World, World];

beforeAll(async () => {
  team = await exportTeam(folder);
});
afterAll(() => {
  for (const world of [reader, ...team]) world.dispose();
});

test('a session that both archives hold counts once, as its fullest copy', async () => {
  const shared = `session_id IN (${FULLEST.map(([id]) => `'${id}'`).join()})`;
  expect(await lakeRows(folder, `SELECT session_id, archive FROM sessions WHERE ${shared} ORDER BY 1`)).toEqual(
    FULLEST,
  );
  expect(await lakeRows(folder, `SELECT count(*), count(project) FROM entries WHERE ${shared}`)).toEqual([[6, 0]]);
  expect(await lakeRows(folder, `SELECT session_id, archive FROM usage WHERE ${shared} ORDER BY 1`)).toEqual([
    ['junie:longer', '9'],
    ['junie:same', '010'],
  ]);
});

test('the cost of a session without entries counts, once', async () => {
  expect(await lakeRows(folder, "SELECT sum(cost_usd) FROM usage WHERE session_id = 'junie:calls-only'")).toEqual([
    [0.25],
  ]);
});

test("each view has the archive's columns and types, and then archive", async () => {
  const columns = VIEWS.map((view) => `SELECT list(column_name || ' ' || column_type) FROM (DESCRIBE ${view})`);
  const query = `SELECT ${columns.map((select) => `(${select})`).join()}`;
  const [inArchive] = (await team[0].rows(query)) as string[][][];
  expect(await lakeRows(folder, query)).toEqual([inArchive?.map((view) => [...view, 'archive VARCHAR'])]);
});

test('views.sql gives the same rows in plain DuckDB, wherever the folder lies, and the files are zstd', async () => {
  const moved = reader.path('moved');
  cpSync(folder, moved, { recursive: true });
  const query = `SELECT ${VIEWS.map((view) => `(SELECT list(r ORDER BY r) FROM ${view} r)`).join()}`;
  const db = await Database.open(':memory:');
  try {
    await db.script(`SET file_search_path = ${sqlString(moved)}; ${readFileSync(`${moved}/views.sql`, 'utf8')}`);
    expect((await db.rows<object>(query)).map(Object.values)).toEqual(await lakeRows(folder, query));
    const codecs = await db.rows("SELECT DISTINCT compression FROM parquet_metadata('*/*/*/data.parquet')");
    expect(codecs).toEqual([{ compression: 'ZSTD' }]);
  } finally {
    db.close();
  }
});

test('SQL changes no file and reads no other', async () => {
  const before = filesIn(reader.dir);
  const overwrite = `COPY (SELECT 1) TO ${sqlString(file)} (USE_TMP_FILE false)`;
  const refused = [
    overwrite,
    `SELECT 1;/**/${overwrite}`,
    `EXPLAIN ANALYZE ${overwrite}`,
    `PREPARE p AS ${overwrite}; EXECUTE p`,
    `SET log_query_path = ${sqlString(file)}; SELECT 1`,
    `EXPORT DATABASE ${sqlString(reader.path('out'))}`,
    `FROM read_text(${sqlString(reader.config)})`,
    `CALL enable_logging(storage = 'file', storage_path = ${sqlString(reader.path('logs'))}); SELECT 1`,
    `FROM "Enable_Logging"(storage = 'file', storage_path = 'logs')`,
    `FROM query('FROM enable_logging(storage = ''file'', storage_path = ''logs'')')`,
    `FROM enable_profiling(format = 'json', save_location = ${sqlString(file)})`,
    'SET enable_external_access = true',
    'DROP VIEW usage',
    'CREATE TABLE t AS SELECT 1',
  ];
  await withExport(folder, async (db) => {
    for (const sql of refused) {
      const attempt = refuseFileWrites(db, sql).then(() => streamSql(db, sql));
      await expect(attempt, sql).rejects.toThrow(/Queries only read|locked/);
    }
  });
  expect((await reader.call(['sql', '--parquet', folder, overwrite])).status).toBe(2);
  expect(filesIn(reader.dir)).toEqual(before);
});

test('the command needs no archive, and a string may say copy', async () => {
  const query = "SELECT archive FROM sessions WHERE native_id IN ('same', 'copy', 'enable_logging(')";
  expect((await reader.call(['sql', '--parquet', folder, '--format', 'csv', query])).stdout.trim()).toMatch(
    /^archive\r?\n010$/,
  );
});

test('a folder with no export, or with a damaged file, is refused by name', async () => {
  await expect(lakeRows(reader.path('absent'), 'SELECT 1')).rejects.toThrow('is not a folder');
  await expect(lakeRows(reader.path('junie'), 'SELECT 1')).rejects.toThrow('no files of sessions');
  cpSync(folder, reader.path('torn'), { recursive: true });
  reader.write('torn/usage/archive=9/month=2026-09/data.parquet', 'PAR1');
  await expect(lakeRows(reader.path('torn'), 'SELECT 1')).rejects.toThrow(
    /Cannot read the export.*archive=9\/month=2026-09/,
  );
});
