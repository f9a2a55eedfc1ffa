import { amongSessions } from '../../../sinks/duckdb/among-sessions.js';
import type { Database } from '../../../sinks/duckdb/engine.js';
import { writeMeta } from '../../../sinks/duckdb/schema/meta.js';
import { RowAppender } from '../../../sinks/duckdb/write/row-appender.js';
import { PASSAGES_VERSION } from '../passages.js';
import { type CutSession, cutSessions } from './cut-sessions.js';
import { meanLength, type Packed, pack, type Vector, vectorsIn } from './packing.js';
import { CREATE_PASSAGES, UNFINISHED } from './table.js';

/** Vectors by the keys of their texts. */
export type Vectors = ReadonlyMap<string, Vector>;

/** Those that have neither changed nor gone since they were cut. To store another could bring back what was erased. */
export async function unchangedOf(db: Database, sessions: readonly CutSession[]): Promise<CutSession[]> {
  const heads = await db.rows<{ no: number; runId: string }>(
    'SELECT session_no AS no, run_id AS runId FROM _etl.sessions',
  );
  const runIds = new Map(heads.map(({ no, runId }) => [no, runId]));
  return sessions.filter(({ sessionNo, runId }) => runIds.get(sessionNo) === runId);
}

/** Stores these sessions, with those of their vectors that are at hand. An archive holds the vectors of one model. */
export async function storePassages(db: Database, model: string, sessions: readonly CutSession[], vectors: Vectors) {
  await db.script(CREATE_PASSAGES);
  await db.run('DELETE FROM _etl.passages WHERE model <> $model', { model });
  await replaceRows(db, model, sessions, vectors);
  await noteState(db, model);
}

/**
 * Makes the rows follow their sessions, with no model: a passage whose text has moved keeps its vector, and one whose
 * text has gone loses it. Call it when all sessions are stored.
 */
export async function settlePassages(db: Database): Promise<void> {
  const [stored] = await db.rows<{ value: string }>("SELECT value FROM _etl.meta WHERE key = 'vectors_model'");
  const model = stored?.value;
  if (!model) return;
  await db.run('DELETE FROM _etl.passages WHERE session_no NOT IN (SELECT session_no FROM _etl.shown_sessions)');
  const behind = `session_no IN (
    SELECT session_no FROM _etl.passages JOIN _etl.sessions USING (session_no)
    WHERE passages.run_id <> sessions.run_id OR version <> $version)`;
  for await (const sessions of cutSessions(db, behind, { version: PASSAGES_VERSION })) {
    const rows = await db.rows<Packed>(`SELECT keys, vectors FROM _etl.passages WHERE ${among(sessions)}`);
    await replaceRows(db, model, sessions, new Map(rows.flatMap(vectorsIn)));
  }
  await noteState(db, model);
}

export async function dropPassages(db: Database): Promise<void> {
  await db.script('DROP TABLE IF EXISTS _etl.passages');
  await db.run("DELETE FROM _etl.meta WHERE key IN ('vectors_model', 'vectors_whole')");
}

async function noteState(db: Database, model: string): Promise<void> {
  const { whole } = await db.row<{ whole: boolean }>(
    `SELECT count(*) = 0 AS whole FROM _etl.shown_sessions WHERE ${UNFINISHED}`,
    { model, version: PASSAGES_VERSION },
  );
  await writeMeta(db, { vectors_model: model, vectors_whole: String(whole) });
}

async function replaceRows(db: Database, model: string, sessions: readonly CutSession[], known: Vectors) {
  if (sessions.length === 0) return;
  await db.run(`DELETE FROM _etl.passages WHERE ${among(sessions)}`);
  const rows = sessions.map(({ sessionNo, runId, passages }) => {
    const embedded = passages.flatMap((passage) => {
      const vector = known.get(passage.key);
      return vector ? { ...passage, vector } : [];
    });
    const { places, keys, vectors } = pack(embedded);
    const [waiting, length] = [passages.length - embedded.length, meanLength(embedded.map(({ vector }) => vector))];
    return [sessionNo, runId, PASSAGES_VERSION, model, waiting, length, places, keys, vectors];
  });
  await RowAppender.insert(db, 'passages', rows);
}

function among(sessions: readonly CutSession[]): string {
  return amongSessions(sessions.map(({ sessionNo }) => sessionNo));
}
