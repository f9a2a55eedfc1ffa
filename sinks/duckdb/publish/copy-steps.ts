import { type Database, ROW_GROUP_BYTES, ROW_GROUP_SIZE } from '../engine.js';

/** The rows that one connection copies at a time: whole row groups, so that none is left short. */
const SLICE_ROWS = 16 * ROW_GROUP_SIZE;
/** Each holds a few row groups, and they share DuckDB's memory. */
const SLICES_AT_ONCE = 2;

/** Conditions on `row`, in order. */
type Slices = readonly string[];

/**
 * Appends steps to those of the attached archive `to`, in their order. Nearly all the time goes on packing them. DuckDB
 * does that on one thread when its memory is as small as ours, so several connections each take a slice.
 *
 * @param query Selects the columns of `_etl.steps`, and as `row` the `rowid` that each step has.
 */
export async function copySteps(db: Database, query: string, to: string): Promise<void> {
  // A query that had threads of its own would shuffle the rows of a join. Row groups that wait are packed in the
  // commit, and commits take turns.
  await db.script('SET threads = 1; SET write_buffer_row_group_count = 1');
  const copy = `INSERT INTO ${to}._etl.steps SELECT * EXCLUDE (row) FROM (${query})`;
  for (const [n, slices] of (await stretchesOf(db, query)).entries()) {
    if (n > 0) await db.script(`CHECKPOINT ${to}`);
    await runAbreast(
      db,
      slices.map((slice) => `${copy} WHERE ${slice}`),
    );
  }
  await db.script('RESET threads; RESET write_buffer_row_group_count');
}

/** Runs several of these statements at a time, and commits them in order. */
async function runAbreast(db: Database, statements: readonly string[]): Promise<void> {
  const waiting = statements.values();
  let latest: Promise<unknown> = Promise.resolve();
  const lanes = Array.from({ length: SLICES_AT_ONCE }, async () => {
    const connection = await db.connect();
    try {
      for (const statement of waiting) {
        const previous = latest;
        latest = connection
          .run(`BEGIN; ${statement}`)
          .then(() => previous)
          .then(() => connection.run('COMMIT'));
        await latest;
      }
    } finally {
      connection.closeSync();
    }
  });
  // The database must not be closed while a connection works, even when another has failed.
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
}

/** The steps in stretches, after each of which a row group must end, so that none holds much more than `ROW_GROUP_BYTES`. */
async function stretchesOf(db: Database, query: string): Promise<Slices[]> {
  // The size from before the cap and the diff is an upper bound, and spares reading the text.
  const marks = await db.rows<{ row: number; n: number; size: number }>(`
    FROM (SELECT row, row_number() OVER () AS n, revision_size AS size FROM (${query}))
    WHERE size > ${ROW_GROUP_BYTES / ROW_GROUP_SIZE} OR n % ${SLICE_ROWS} = 0 ORDER BY row`);
  const stretches: Slices[] = [];
  let slices: string[] = [];
  let [start, first, bytes] = [0, 0, 0];
  for (const { row, n, size } of marks) {
    if (n - first >= ROW_GROUP_SIZE) [first, bytes] = [n, 0];
    bytes += size;
    if (bytes < ROW_GROUP_BYTES && n % SLICE_ROWS !== 0) continue;
    slices.push(`row BETWEEN ${start} AND ${row}`);
    start = row + 1;
    if (bytes < ROW_GROUP_BYTES) continue;
    stretches.push(slices);
    [slices, first, bytes] = [[], n, 0];
  }
  return [...stretches, [...slices, `row >= ${start}`]];
}
