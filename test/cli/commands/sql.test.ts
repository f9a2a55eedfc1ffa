import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { SQL_FORMATS } from '../../../cli/terminal/sql/formats.js';
import { openArchive } from '../../../library/archive/archive.js';
import { streamSql } from '../../../query/sql.js';
import { beside, digest, say, TIDY } from '../../support/archive-probes.js';
import { World } from '../../support/world.js';

const world = new World();
beforeAll(async () => {
  say(world, 'a', '=1+1, "x"\n\u001b[2J');
  await world.run();
  // As after a restore from a backup, so that it is not the file's mode that guards it.
  chmodSync(world.db, 0o600);
});
afterAll(() => world.dispose());

const ROW =
  "SELECT text, -2 AS n, 9007199254740993 AS big, NULL AS nil, '' AS blank, occurred_at AS t, [1] AS l FROM entries";
const ROW_JSON = String.raw`{"text":"=1+1, \"x\"\n\u001b[2J","n":-2,"big":9007199254740993,"nil":null,"blank":"","t":"2026-09-01T10:00:00.000Z","l":[1]}`;

function formatted(format: keyof typeof SQL_FORMATS, query: string, raw = false): Promise<string> {
  return world.open(async (db) => text(SQL_FORMATS[format](await streamSql(db, query), raw)));
}

test('JSON keeps numbers exact and times in UTC', async () => {
  expect(await formatted('jsonl', ROW)).toBe(`${ROW_JSON}\n`);
  expect(await formatted('json', ROW)).toBe(`[\n  ${ROW_JSON}\n]\n`);
  expect(await formatted('json', 'FROM range(0)')).toBe('[]\n');
  expect(JSON.parse(await formatted('json', 'FROM range(5000)'))).toHaveLength(5000);
});

test('CSV tells NULL from empty, and disarms formulas unless it is raw', async () => {
  const row = `=1+1, ""x""\n\u001b[2J",-2,9007199254740993,,"",2026-09-01T10:00:00.000Z,[1]\n`;
  expect(await formatted('csv', ROW)).toBe(`text,n,big,nil,blank,t,l\n"'${row}`);
  expect(await formatted('csv', ROW, true)).toBe(`text,n,big,nil,blank,t,l\n"${row}`);
});

test('comments alone are an empty query', async () => {
  await expect(formatted('csv', '-- a\n/* b\nc */;')).rejects.toThrow('The query is empty.');
  expect(await formatted('csv', "/* -- */ SELECT '/*' AS a")).toBe('a\n/*\n');
});

test('a plan keeps its lines', async () => {
  expect(await formatted('table', 'EXPLAIN SELECT 1')).toMatch(/^│ +PROJECTION +│$/m);
});

test('the query may come on stdin, and the table shows control characters as pictures', async () => {
  const { status, stdout } = await world.call(['sql'], '\ufeffSELECT text, 10 AS n\r\nFROM entries;\r\n');
  expect([status, stdout.split('\n')[2]]).toEqual([0, '=1+1, "x" ␛[2J  10']);
});

test('a query that fails, at once or midway, gives exit 2 and the cause', async () => {
  expect(await world.call(['sql', 'FROM nowhere'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^Catalog Error/),
  });
  const late = "SELECT CASE WHEN range = 900000 THEN error('too late') END AS n FROM range(1000000)";
  expect(await world.call(['sql', '--format', 'csv', late])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('too late'),
  });
});

test.each(
  [
    'DELETE FROM _etl.steps',
    'DELETE FROM sessions',
    "UPDATE sessions SET title = ''",
    "INSERT INTO sessions (title) VALUES ('')",
    'DROP VIEW entries',
    `COPY entries TO '${world.db}' (FORMAT csv, USE_TMP_FILE false)`,
    `COPY entries TO '${world.db}.wal' (FORMAT csv, USE_TMP_FILE false)`,
    `COPY entries TO '${world.db}.csv'`,
    `ATTACH '${world.db}.wal' AS other (READ_WRITE)`,
    `FROM read_text('${world.config}')`,
    'SET enable_external_access = true',
    'RESET disabled_filesystems',
  ].map((query) => [query.replace(world.dir, ''), query]),
)('%s is refused', async (_, query) => {
  const before = digest(world.db);
  const archive = await openArchive(world.db);
  await expect(archive.sql(query).finally(archive.close)).rejects.toThrow(
    /Queries only read|cannot be re-enabled|Cannot (change|enable)/,
  );
  expect([digest(world.db), beside(world)]).toEqual([before, TIDY]);
});

test('a closed pipe ends an endless result quietly', async () => {
  const child = world.start(['sql', '--format', 'jsonl', 'FROM range(1000000000000)']);
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await Promise.all([text(child.stderr), once(child, 'exit')])).toEqual(['', [0, null]]);
});

test('a table lines up, though its rows come in several batches', async () => {
  const table = await formatted('table', "SELECT 'a' AS s, 1 AS n UNION ALL SELECT 'jetbrains', 200");
  expect(table).toBe('s            n\n─────────  ───\na            1\njetbrains  200\n');
});
