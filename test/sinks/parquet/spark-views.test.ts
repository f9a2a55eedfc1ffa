// What can be held of docs/spark-views.sql without Spark. `npm run test:spark` runs all of it.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Database, sqlString } from '../../../sinks/duckdb/engine.js';
import { ENTRY_VIEWS } from '../../../sinks/duckdb/schema/views.js';
import { TABLES } from '../../../sinks/parquet/layout.js';
import { demoArchive } from '../../support/shared-archive.js';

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

test("its views of entries, which DuckDB can run too, give the rows of the archive's", () =>
  withDemo(async (db) => {
    await db.script("CREATE VIEW entries AS SELECT *, 'ann' AS archive FROM demo.entries");
    for (const { name } of ENTRY_VIEWS) {
      await db.script(`CREATE VIEW ${name} ${definitions.get(name)}`);
      const expected = await db.rows(`SELECT *, 'ann' AS archive FROM demo.${name} ORDER BY entry_id`);
      expect(expected.length, name).toBeGreaterThan(0);
      expect(await db.rows(`FROM ${name} ORDER BY entry_id`), name).toEqual(expected);
    }
  }));
