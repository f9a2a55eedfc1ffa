import { isDeepStrictEqual } from 'node:util';
import { type Database, sqlString } from '../engine.js';
import { copySteps } from '../publish/copy-steps.js';
import type { Published } from '../publish/published.js';
import type { Outline } from './outlines.js';
import type { Writer } from './writer.js';

export interface OtherArchive extends Published {
  /** Whether the file at its path is still the one that is open. A run may have published another since. */
  isSameFile(): boolean;
}

/** Sessions of another archive that a snapshot lacks, and that need no change but of their numbers and suppliers. */
interface Transfer {
  readonly from: OtherArchive;
  readonly sessions: readonly Outline[];
  /** The value of `suppliers` that a step takes here, by the one that it has there. */
  suppliersFor(theirs: string): string;
}

const STEPS_DEFINITION = `
  SELECT sql FROM duckdb_tables() WHERE database_name = current_database() AND schema_name = '_etl' AND table_name = 'steps'`;

const RENAMED_STEPS = `
  SELECT steps.* REPLACE (new_no AS session_no, new_suppliers AS suppliers), steps.rowid AS row
  FROM other._etl.steps JOIN memory.renaming USING (session_no, suppliers)`;

/** Copies the sessions inside DuckDB, with their words in the index. Returns false, with nothing done, if it cannot. */
export async function transfer(writer: Writer, job: Transfer): Promise<boolean> {
  const { db } = writer;
  const { from, sessions } = job;
  // The snapshot's DuckDB may read any file, so it must meet no view or computed column of a stranger's.
  const [theirs, ours] = [await from.db.rows(STEPS_DEFINITION), await db.rows(STEPS_DEFINITION)];
  if (from.isCopy || !isDeepStrictEqual(theirs, ours) || !from.isSameFile()) return false;
  await db.script(`ATTACH ${sqlString(from.path)} AS other (TYPE duckdb, READ_ONLY)`);
  if (!from.isSameFile()) return db.script('DETACH other').then(() => false);

  await writer.sessions.flush();
  const arrivals = sessions.map((session) => ({ ...session, newNo: writer.sessions.enrol(session, session) }));
  await writer.index.take(from.db, arrivals);
  await createRenaming(db, arrivals, job);
  await copySteps(db, RENAMED_STEPS, (await db.row<{ name: string }>('SELECT current_database() AS name')).name);
  await db.script('DETACH other; DROP TABLE memory.renaming');
  return true;
}

async function createRenaming(db: Database, arrivals: readonly (Outline & { newNo: number })[], job: Transfer) {
  const rows = arrivals.flatMap(({ no, newNo, suppliers }) => ['', ...suppliers].map((list) => ({ no, newNo, list })));
  await db.run(
    `CREATE TABLE memory.renaming AS SELECT unnest($nos) AS session_no, unnest($lists) AS suppliers,
       unnest($newNos) AS new_no, unnest($newLists) AS new_suppliers`,
    {
      nos: rows.map(({ no }) => no),
      lists: rows.map(({ list }) => list),
      newNos: rows.map(({ newNo }) => newNo),
      newLists: rows.map(({ list }) => job.suppliersFor(list)),
    },
  );
}
