import type { Database } from '../../sinks/duckdb/engine.js';
import type { TranscriptEntry } from '../sessions/results.js';
import { inTaskOrder, TASK_CALL, type TaskCall, type Work } from '../viewer/task-order.js';
import { BATCH_CHARACTERS, ENTRY_COLUMNS, ROW_CHARACTERS } from './entries.js';
import type { Selection } from './selection.js';

type Place = Work & { readonly seq: number; readonly size: number };

/** The selected entries, with each sub-agent's work under its task. Only a few megabytes are held at a time. */
export async function* streamByTask(db: Database, { steps, parameters }: Selection): AsyncGenerator<TranscriptEntry> {
  const places = await db.rows<Place>(
    `SELECT entry_id, seq, turn, kind, subagent, revision_size::DOUBLE AS size FROM ${steps} ORDER BY seq`,
    parameters,
  );
  const calls = await db.rows<TaskCall>(
    `SELECT ${TASK_CALL.columns} FROM ${steps} AND ${TASK_CALL.condition}`,
    parameters,
  );
  for (const seqs of batchesOf(inTaskOrder(places, calls))) {
    const ranks = new Map(seqs.map((seq, rank) => [seq, rank]));
    const entries = await db.rows<TranscriptEntry>(
      `SELECT ${ENTRY_COLUMNS} FROM ${steps} AND seq IN (${seqs.join(', ')})`,
      parameters,
    );
    yield* entries.toSorted((a, b) => (ranks.get(a.seq) ?? 0) - (ranks.get(b.seq) ?? 0));
  }
}

function* batchesOf(places: readonly Place[]): Generator<number[]> {
  let seqs: number[] = [];
  let characters = 0;
  for (const { seq, size } of places) {
    seqs.push(seq);
    characters += size + ROW_CHARACTERS;
    if (characters < BATCH_CHARACTERS) continue;
    yield seqs;
    [seqs, characters] = [[], 0];
  }
  if (seqs.length > 0) yield seqs;
}
