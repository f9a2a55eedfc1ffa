import { amongSessions } from '../../../sinks/duckdb/among-sessions.js';
import type { Database } from '../../../sinks/duckdb/engine.js';
import { PASSAGES_VERSION } from '../passages.js';
import { type CutSession, cutSessions } from './cut-sessions.js';
import { KEY_BYTES, keysIn, type Packed, type Vector, vectorsIn } from './packing.js';
import { hasPassages, UNFINISHED } from './table.js';

/** What an archive lacks of a model's vectors. */
export interface Backlog {
  /** Those whose row is missing or not whole. */
  readonly sessions: readonly CutSession[];
  /** What the archive holds already for their texts, in any session. */
  readonly vectors: Map<string, Vector>;
  /** The other texts, by their keys. */
  readonly texts: ReadonlyMap<string, string>;
}

export async function readBacklog(db: Database, model: string, signal?: AbortSignal): Promise<Backlog> {
  const hasAny = await hasPassages(db);
  const sessions: CutSession[] = [];
  for await (const group of cutSessions(db, hasAny ? UNFINISHED : 'true', { model, version: PASSAGES_VERSION })) {
    signal?.throwIfAborted();
    sessions.push(...group);
  }
  const texts = new Map(sessions.flatMap(({ passages }) => passages.map(({ key, text }) => [key, text])));
  const vectors = new Map<string, Vector>();
  for (const [key, vector] of hasAny && texts.size > 0 ? await storedVectors(db, model, texts) : []) {
    if (texts.delete(key)) vectors.set(key, vector);
  }
  return { sessions, vectors, texts };
}

export async function countEmbedded(db: Database, model: string): Promise<number> {
  if (!(await hasPassages(db))) return 0;
  const { bytes } = await db.row<{ bytes: number }>(
    'SELECT coalesce(sum(octet_length(keys)), 0) AS bytes FROM _etl.passages WHERE model = $model',
    { model },
  );
  return bytes / KEY_BYTES;
}

/** The vectors of the rows that hold any of these keys. */
async function storedVectors(db: Database, model: string, wanted: Backlog['texts']): Promise<[string, Vector][]> {
  const heads = await db.rows<{ no: number; keys: Uint8Array }>(
    'SELECT session_no AS no, keys FROM _etl.passages WHERE model = $model',
    { model },
  );
  const holders = heads.filter(({ keys }) => keysIn(keys).some((key) => wanted.has(key)));
  if (holders.length === 0) return [];
  const rows = await db.rows<Packed>(
    `SELECT keys, vectors FROM _etl.passages WHERE ${amongSessions(holders.map(({ no }) => no))}`,
  );
  return rows.flatMap(vectorsIn);
}
