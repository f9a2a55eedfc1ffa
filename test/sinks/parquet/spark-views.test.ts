// What can be held of docs/spark-views.sql without Spark. `npm run test:spark` runs all of it.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ENTRY_KINDS } from '../../../pipeline/kinds.js';
import { Database, sqlString } from '../../../sinks/duckdb/engine.js';
import { ENTRY_VIEWS, selectList } from '../../../sinks/duckdb/schema/views.js';
import { TABLES } from '../../../sinks/parquet/layout.js';
import { demoArchive } from '../../support/shared-archive.js';
import { COMMIT_CASES } from '../duckdb/commit-cases.js';

const SPARK_TYPES = { VARCHAR: 'STRING', INTEGER: 'INT', 'TIMESTAMP WITH TIME ZONE': 'TIMESTAMP' };

/** What follows each view's name. */
const definitions = new Map(
  [...readFileSync('docs/spark-views.sql', 'utf8').matchAll(/TEMPORARY VIEW (\w+) ([^;]*);/g)].map(([, name, sql]) => [
    name,
    sql,
  ]),
);

async function withDemo(work: (db: Database) => Promise<void>): Promise<void> {
  const db = await Database.open(':memory:');
  await db.script(`ATTACH ${sqlString(await demoArchive())} AS demo (READ_ONLY)`);
  await work(db).finally(() => db.close());
}

test('it has every view of an export', () => {
  expect([...definitions.keys()]).toEqual(expect.arrayContaining([...TABLES, ...ENTRY_VIEWS.map(({ name }) => name)]));
});

test("the columns that it spells out are the archive's", () =>
  withDemo(async (db) => {
    for (const table of ['sessions', 'usage']) {
      const columns = await db.rows<{ column_name: string; column_type: string }>(`DESCRIBE demo.${table}`);
      const expected = columns.map(
        ({ column_name: name, column_type: type }) => `${name} ${SPARK_TYPES[type] ?? type}`,
      );
      const spelt = /^\(\s*([^)]*?)\s*\)/.exec(definitions.get(`exported_${table}`))[1].split(/,\s+/);
      expect(spelt).toEqual([...expected, 'archive STRING', 'month STRING']);
    }
  }));

test("its views of entries, which DuckDB can run too, agree with the archive's on every kind and ending", () =>
  withDemo(async (db) => {
    await db.run(
      `CREATE TABLE entries AS
      SELECT entry.* REPLACE (each.kind AS kind, each.status AS status, each.exit_code AS exit_code), 'ann' AS archive
      FROM (FROM demo.entries LIMIT 1) entry,
        (FROM unnest($kinds) k(kind), unnest($statuses || [NULL]) s(status), unnest([0, 1, NULL]) e(exit_code)) each`,
      { kinds: ENTRY_KINDS, statuses: ['completed', 'failed', 'refused', 'running', 'cancelled'] },
    );
    await db.run(
      `INSERT INTO entries SELECT entry.* REPLACE ('command' AS kind, each.text AS text, each.output AS output)
      FROM (FROM entries LIMIT 1) entry, (SELECT unnest($texts) AS text, unnest($outputs) AS output) each`,
      { texts: COMMIT_CASES.map(([text]) => text), outputs: COMMIT_CASES.map(([, output]) => output) },
    );
    // Spark has other names for two functions, and marks the strings in which a backslash is plain.
    await db.script('CREATE MACRO explode(l) AS unnest(l); CREATE MACRO regexp_like(t, p) AS regexp_matches(t, p)');
    for (const view of ENTRY_VIEWS) {
      await db.script(`CREATE VIEW ${view.name} ${definitions.get(view.name).replaceAll(" r'", " '")}`);
      const expected = await db.rows(`SELECT ${selectList(view)}, archive FROM ${view.from} ORDER BY ALL`);
      expect(expected.length, view.name).toBeGreaterThan(0);
      expect(await db.rows(`FROM ${view.name} ORDER BY ALL`), view.name).toEqual(expected);
    }
  }));
