import { expect, test } from 'vitest';
import { Database } from '../../../sinks/duckdb/engine.js';

const limitOf = async (db: Database): Promise<string> =>
  (await db.row<{ size: string }>("SELECT current_setting('memory_limit') AS size")).size;

test('a query that needs more than the small limit lifts it, and is answered', async () => {
  const db = await Database.open(':memory:', { temp_directory: '', memory_limit: '1GiB' });
  try {
    await db.economise();
    expect(await db.rows('SELECT 1 AS one')).toEqual([{ one: 1 }]);
    expect(await limitOf(db)).toBe('61.0 MiB');
    const large = "SELECT count(DISTINCT repeat('x', 1000) || range) AS texts FROM range(100000)";
    expect(await db.rowsApart(large)).toEqual([{ texts: 100_000 }]);
    expect(await limitOf(db)).toBe('1.0 GiB');
    await db.economise();
    expect(await limitOf(db)).toBe('61.0 MiB');
  } finally {
    db.close();
  }
});

test('many rows come in their order, across chunks, as other rows do', async () => {
  const db = await Database.open(':memory:');
  try {
    const sql = `SELECT range AS n, if(range % 2, 'a "b"' || chr(10) || '😀', NULL) AS text FROM range($count)`;
    const rows = await db.manyRows(sql, 'n DESC', { count: 5000 });
    expect(rows).toHaveLength(5000);
    expect(rows).toEqual(await db.rows(`${sql} ORDER BY n DESC`, { count: 5000 }));
  } finally {
    db.close();
  }
});

test('blobs of any length come whole', async () => {
  const db = await Database.open(':memory:');
  try {
    const lengths = [0, 1, 12, 13, 100_000];
    const found = await db.blobs(`SELECT n, repeat('a', n)::BLOB FROM unnest([${lengths}]) AS lengths(n)`);
    expect(found.map(([n, bytes]) => [n, Buffer.from(bytes).toString()])).toEqual(
      lengths.map((n) => [n, 'a'.repeat(n)]),
    );
  } finally {
    db.close();
  }
});
