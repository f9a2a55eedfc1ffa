import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import sqlite from 'node-sqlite3-wasm';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '../../../pipeline/paths/scratch-folder.js';
import { ReadReport } from '../../../pipeline/read-report.js';
import { LiveDatabase, type Query, tableNames } from '../../../sources/io/sqlite.js';

const IN_WAL_MODE = 'PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;';
/** Forty rows on as many pages, which each transaction raises together. */
const COUNTERS = `CREATE TABLE counters (n, padding);
  WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 40) INSERT INTO counters SELECT 0, zeroblob(3000) FROM s;`;
const RAISE = 'UPDATE counters SET n = n + 1;';
const counts = (query: Query) => Array.from(query('SELECT DISTINCT n FROM counters'), ({ n }) => n);

let store: string;
let temporary: string;
let path: string;
beforeEach(() => {
  const { folder, remove } = scratchFolder();
  [store, temporary, path] = [join(folder, 'store'), join(folder, 'temporary'), join(folder, 'store', 'live.db')];
  for (const made of [store, temporary]) mkdirSync(made);
  for (const name of ['TMPDIR', 'TEMP']) vi.stubEnv(name, temporary);
  return () => {
    vi.unstubAllEnvs();
    remove();
  };
});

function openWriter(sql: string): sqlite.Database {
  const writer = new sqlite.Database(path);
  onTestFinished(() => void (writer.isOpen && writer.close()));
  writer.exec(IN_WAL_MODE + sql);
  return writer;
}

test('a statement can be run again inside itself, after it was left, and after it failed', () => {
  openWriter(`CREATE TABLE notes (text); INSERT INTO notes VALUES ('1'), ('2'), ('{')`);
  const [db, report] = [new LiveDatabase(path), new ReadReport()];
  onTestFinished(() => db.close());
  const upTo = (query: Query, last: number) => query('SELECT json(text) AS n FROM notes WHERE rowid <= ?', last);
  const all = (query: Query, last: number) => Array.from(upTo(query, last), ({ n }) => n).join();
  expect(db.read(report, (query) => Array.from(upTo(query, 2), () => all(query, 2)))).toEqual(['1,2', '1,2']);
  expect(
    db.read(report, (query) => {
      const [first] = upTo(query, 2);
      return [first.n, all(query, 2)];
    }),
  ).toEqual(['1', '1,2']);
  expect(db.read(report, (query) => all(query, 3))).toBeUndefined();
  expect(db.read(report, (query) => all(query, 1))).toBe('1');
});

test('a temporary folder that cannot be written is named, and the database is tried again', () => {
  openWriter(COUNTERS).close();
  const missing = join(temporary, 'missing');
  for (const name of ['TMPDIR', 'TEMP']) vi.stubEnv(name, missing);
  const report = new ReadReport();
  expect(new LiveDatabase(path).read(report, counts)).toBeUndefined();
  expect(report.problems.map(({ code }) => code)).toEqual(['no-temporary-folder']);
  expect(report.problems[0]?.detail).toBe(
    `was not read, since the temporary folder ${missing} cannot be written (ENOENT)`,
  );
  expect(report.opened).toBe(false);
});

describe.each([
  ['copied', undefined],
  ['linked to', 0],
])('a database that is %s', (_, maxCopyBytes) => {
  function readOnce<Result>(work: (query: Query) => Result) {
    const [db, report] = [new LiveDatabase(path, maxCopyBytes), new ReadReport()];
    try {
      return { result: db.read(report, work), problems: report.problems, again: !report.opened };
    } finally {
      db.close();
      expect(readdirSync(temporary)).toEqual([]);
    }
  }

  test('gives the committed rows of its -wal, leaves no copy even while open, and stays as it was', () => {
    openWriter(`${COUNTERS} ${RAISE} PRAGMA cache_size = 1; BEGIN; ${RAISE}`);
    const state = () => ['.', ...readdirSync(store)].map((name) => [name, statSync(join(store, name)).ctimeMs]);
    const before = state();
    const { result } = readOnce((query) => [tableNames(query), counts(query), readdirSync(temporary), state()]);
    expect(result).toEqual([new Set(['counters']), [1], [], before]);
    expect(state()).toEqual(before);
  });

  test('shows one moment, though a checkpoint comes in the middle of the read', () => {
    const writer = openWriter(`${COUNTERS} PRAGMA wal_checkpoint(TRUNCATE);`);
    let writes = 1;
    const { result } = readOnce((query) => {
      const [first] = query('SELECT n FROM counters LIMIT 1');
      if (writes-- > 0) writer.exec(`${RAISE} CREATE TABLE more (n); PRAGMA wal_checkpoint(TRUNCATE);`);
      return new Set([first?.n, ...counts(query)]).size;
    });
    expect(result).toBe(1);
  });

  test('never shows half a transaction of another process', async () => {
    const script = `const db = new (require('node-sqlite3-wasm').Database)(process.argv[1]);
      db.exec(${JSON.stringify(`${IN_WAL_MODE} PRAGMA wal_autocheckpoint = 100; ${COUNTERS}`)});
      console.log('ready');
      setInterval(() => db.exec('${RAISE}'), 3);
      process.stdin.resume().on('end', () => process.exit());`;
    const writer = spawn(process.execPath, ['-e', script, path]);
    const seen = new Set<unknown>();
    try {
      await once(writer.stdout, 'data');
      while (seen.size < 15) {
        const { result, problems } = readOnce(counts);
        if (result) expect(result).toHaveLength(1);
        else expect(problems.map(({ code }) => code)).toEqual(['database-busy']);
        seen.add(result?.[0]);
        await setImmediate();
      }
    } finally {
      writer.stdin.end();
      await once(writer, 'exit');
    }
  });

  test.each([
    ['bad-database', 'not a database', (bytes: Buffer) => bytes.fill('private', 0, 18)],
    ['bad-database', 'disk image is malformed', (bytes: Buffer) => bytes.subarray(0, 9000)],
    ['bad-database', 'disk image is malformed', (bytes: Buffer) => bytes.fill('private', 40_960, 45_056)],
    ['unknown-version', 'no such table', (bytes: Buffer) => bytes.subarray(0, 0)],
  ])('is reported as %s (%s), and tried again', (code, cause, damage) => {
    openWriter(COUNTERS).close();
    writeFileSync(path, damage(readFileSync(path)));
    const detail = expect.stringContaining(`(${cause})`);
    expect(readOnce(counts)).toMatchObject({ result: undefined, again: true, problems: [{ path, code, detail }] });
  });

  test('is reported if it is gone, and lets our own errors through', () => {
    expect(readOnce(counts).problems).toMatchObject([{ code: 'unreadable', detail: 'could not be read (ENOENT)' }]);
    openWriter(COUNTERS);
    expect(() => readOnce(() => JSON.parse('{'))).toThrow(SyntaxError);
  });
});
