import { type Layout, layOut } from '../../pipeline/merge/layout.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { isDuckDbError } from '../../sinks/duckdb/errors.js';
import { RowAppender } from '../../sinks/duckdb/write/row-appender.js';
import type { Arrival, SearchIndex } from '../../sinks/duckdb/write/search-index.js';
import { allSessions } from '../../sinks/duckdb/write/stored-sessions.js';
import { settlePassages } from '../meaning/store/write-vectors.js';
import { documentsOf } from './documents.js';
import { readIndexed, readParts } from './other-index.js';
import type { Segment } from './segment-builder.js';
import { SegmentFeed } from './segment-feed.js';
import { listSegments, readDocuments, recountSegments, siftStored } from './stored-segments.js';
import { UnsoundIndex } from './unsound.js';

const EMPTY_INDEX = `
  -- The live indexing of each session. Documents with any other index_no are dead.
  CREATE OR REPLACE TABLE _etl.indexed (session_no INTEGER, index_no INTEGER, characters BIGINT);
  CREATE OR REPLACE TABLE _etl.segments (
    segment INTEGER, first_index_no INTEGER, last_index_no INTEGER, characters BIGINT, is_small BOOLEAN,
    documents BLOB USING COMPRESSION uncompressed
  );
  CREATE OR REPLACE TABLE _etl.postings (
    segment INTEGER, first_key VARCHAR, last_key VARCHAR, block BLOB USING COMPRESSION uncompressed
  );`;

/** A condition on `_etl.segments`. A very large session leaves such segments whenever it grows. */
const ALL_DEAD = 'NOT EXISTS (FROM _etl.indexed WHERE index_no BETWEEN first_index_no AND last_index_no)';

export const INDEX_LIMITS = {
  /** Each night adds a small segment, and a search visits them all. */
  smallSegments: 16,
  /** Past this, dead documents are sifted out. They take room in the file and time in a search. */
  deadShare: 0.25,
};

/** Keeps the search index of a snapshot in step with its sessions. A changed session is indexed again, whole. */
export class IndexWriter implements SearchIndex {
  readonly #db: Database;
  readonly #signal: AbortSignal | undefined;
  readonly #feed = new SegmentFeed((segment) => this.#store(segment));
  readonly #indexed = new Map<number, { indexNo: number; characters: number }>();
  /** The last numbers that were given out. They are read when first needed, since an invalid index may lack its tables. */
  #last: { segment: number; indexNo: number } | undefined;
  #rebuild = false;
  #erased = false;

  constructor(db: Database, signal?: AbortSignal) {
    this.#db = db;
    this.#signal = signal;
  }

  invalidate(): void {
    this.#rebuild = true;
  }

  noteErasure(): void {
    this.#erased = true;
  }

  async restart(): Promise<boolean> {
    if (!this.#rebuild) return false;
    await this.#feed.close();
    this.#indexed.clear();
    this.#rebuild = false;
    this.#last = { segment: 0, indexNo: 0 };
    await this.#db.script(EMPTY_INDEX);
    return true;
  }

  async put(sessionNo: number, title: string | undefined, layout: Layout): Promise<void> {
    if (this.#rebuild) return;
    const documents = documentsOf(title, layout);
    const indexNo = ++(await this.#lastNumbers()).indexNo;
    const characters = documents.reduce((sum, document) => sum + document.text.length, 0);
    this.#indexed.set(sessionNo, { indexNo, characters });
    await this.#feed.add(
      documents.map(({ text, field, inConversation, seq, time }) => ({
        text,
        field,
        inConversation,
        seq,
        time,
        indexNo,
      })),
    );
  }

  async take(from: Database, arrivals: readonly Arrival[]): Promise<void> {
    if (!this.#rebuild) await this.#take(from, arrivals).catch((error) => this.#distrust(error));
  }

  async #take(from: Database, arrivals: readonly Arrival[]): Promise<void> {
    await this.#storeAll();
    const last = await this.#lastNumbers();
    const lastSegment = last.segment;
    const theirs = await readIndexed(from, arrivals);
    const numbers = new Map<number, number>();
    for (const { newNo, indexNo, characters } of theirs.values()) {
      numbers.set(indexNo, ++last.indexNo);
      this.#indexed.set(newNo, { indexNo: last.indexNo, characters });
    }
    for await (const part of readParts(from, theirs, numbers)) {
      this.#signal?.throwIfAborted();
      await this.#store(part);
    }
    await this.#storeAll();
    await recountSegments(this.#db, lastSegment);
  }

  /** Call it when all sessions are stored. */
  async finish(): Promise<void> {
    if (await this.restart()) return this.#indexAgain();
    // The rows are compressed while the worker sorts its last segment.
    this.#feed.endJobs();
    if (this.#feed.isThreaded) await this.#db.script('CHECKPOINT');
    await this.#storeAll();
    await this.#dropSegments(ALL_DEAD);
    let measure = await this.#measureSegments();
    if (this.#erased || measure.too_dead) {
      await this.#dropDeadDocuments().catch((error) => this.#distrust(error));
      if (await this.restart()) return this.#indexAgain();
      measure = await this.#measureSegments();
    }
    if (measure.small > INDEX_LIMITS.smallSegments) await this.#joinSmallSegments();
  }

  settleVectors(): Promise<void> {
    return settlePassages(this.#db);
  }

  close(): Promise<void> {
    return this.#feed.close();
  }

  /** An index that cannot be read or does not hold together is built again, since the text is at hand. */
  #distrust(error: unknown): void {
    if (!(error instanceof UnsoundIndex || isDuckDbError(error, 'other-schema', 'corrupt'))) throw error;
    this.invalidate();
  }

  #measureSegments(): Promise<{ small: number; too_dead: boolean | null }> {
    return this.#db.row(`
      SELECT count(*) FILTER (is_small) AS small,
        sum(characters) * ${1 - INDEX_LIMITS.deadShare} > (SELECT sum(characters) FROM _etl.indexed) AS too_dead
      FROM _etl.segments`);
  }

  async #lastNumbers(): Promise<{ segment: number; indexNo: number }> {
    this.#last ??= await this.#db.row<{ segment: number; indexNo: number }>(`
      SELECT coalesce(max(segment), 0) AS segment,
        coalesce(greatest(max(last_index_no), (SELECT max(index_no) FROM _etl.indexed)), 0) AS indexNo
      FROM _etl.segments`);
    return this.#last;
  }

  async #joinSmallSegments(): Promise<void> {
    const rows = await this.#db.rows<{ session_no: number }>(`
      SELECT DISTINCT session_no FROM _etl.indexed
      JOIN _etl.segments ON is_small AND index_no BETWEEN first_index_no AND last_index_no`);
    await this.#dropSegments('is_small');
    await this.#indexAgain(new Set(rows.map((row) => row.session_no)));
  }

  /** A dead document does not tell whose it was, so all of them go. Segments without one stay as they are. */
  async #dropDeadDocuments(): Promise<void> {
    const db = this.#db;
    await db.run('DELETE FROM _etl.indexed WHERE session_no NOT IN (SELECT session_no FROM _etl.sessions)');
    const indexed = await db.rows<{ index_no: number }>('SELECT index_no FROM _etl.indexed');
    const live = new Map(indexed.map(({ index_no }) => [index_no, index_no]));
    for (const segment of await listSegments(db)) {
      this.#signal?.throwIfAborted();
      const table = await readDocuments(db, segment);
      if (table.indexNo.every((indexNo) => live.has(indexNo))) continue;
      const rest = await siftStored(db, segment, table, live);
      await this.#dropSegments(`segment = ${segment}`);
      // It keeps its number, since the documents of all segments must stay in the order of theirs.
      if (rest) await this.#store(rest, segment);
    }
    await recountSegments(db);
  }

  async #dropSegments(condition: string): Promise<void> {
    const rows = await this.#db.rows<{ segment: number }>(`SELECT segment FROM _etl.segments WHERE ${condition}`);
    if (rows.length === 0) return;
    const doomed = `segment IN (${rows.map((row) => row.segment).join()})`;
    await this.#db.script(`DELETE FROM _etl.postings WHERE ${doomed}; DELETE FROM _etl.segments WHERE ${doomed}`);
  }

  async #indexAgain(only?: ReadonlySet<number>): Promise<void> {
    for await (const sessions of allSessions(this.#db, only)) {
      this.#signal?.throwIfAborted();
      for (const [sessionNo, session] of sessions) {
        await this.put(sessionNo, session.facts.title?.value, layOut(session));
      }
    }
    await this.#storeAll();
  }

  async #storeAll(): Promise<void> {
    await this.#feed.drain();
    if (this.#indexed.size === 0) return;
    await this.#db.run('DELETE FROM _etl.indexed WHERE session_no IN (SELECT unnest($sessions))', {
      sessions: [...this.#indexed.keys()],
    });
    const rows = [...this.#indexed].map(([sessionNo, { indexNo, characters }]) => [sessionNo, indexNo, characters]);
    await RowAppender.insert(this.#db, 'indexed', rows);
    this.#indexed.clear();
  }

  async #store(content: Segment, number?: number): Promise<void> {
    const { documents, blocks, characters, firstIndexNo, lastIndexNo, small } = content;
    const segment = number ?? ++(await this.#lastNumbers()).segment;
    const { firstKeys, lastKeys, ends, bytes } = blocks;
    const postings = ends.map((end, n) => [
      segment,
      firstKeys[n] ?? '',
      lastKeys[n] ?? '',
      bytes.subarray(ends[n - 1] ?? 0, end),
    ]);
    await RowAppender.insert(this.#db, 'segments', [
      [segment, firstIndexNo, lastIndexNo, characters, small, documents],
    ]);
    await RowAppender.insert(this.#db, 'postings', postings);
  }
}
