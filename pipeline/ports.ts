import type { Exclusions } from './merge/exclusions.js';
import type { Draft, Entry, Facts, Problem, Session, Update } from './model.js';
import type { ReadReport } from './read-report.js';

/** What the pipeline needs of a source. */
export interface Reader {
  /** The first half of its session ids. */
  readonly name: string;
  /** Raise it when the reader's output changes: every unit is then read again. */
  readonly readerVersion: number;
  /** Lists the units under these existing folders, in reading order, without opening them. */
  discover(roots: readonly string[]): Promise<Found[]>;
}

/** What is read and fingerprinted as one. */
export interface Found {
  readonly root: string;
  /** Absolute, with links resolved. */
  readonly path: string;
  /** What it is recognised by after a move, if not by its path below the root. */
  readonly name?: string | undefined;
  /** Changes whenever reading the unit could give something else. */
  readonly state: string;
  /** Bytes to read, for progress. */
  readonly size: number;
  /** The regular file that holds most of them, to be read ahead. */
  readonly file?: string | undefined;
  /** Bad input goes to `report` and never throws. */
  read(report: ReadReport): AsyncIterable<Batch> | Iterable<Batch>;
  /**
   * Lists the parts of a store that holds many sessions, such as a database. It is called only if `state` has changed.
   * Each part is read, or skipped, before the next is asked for, so the store can stay open until the list ends.
   */
  readonly parts?: ((report: ReadReport) => AsyncIterable<Part>) | undefined;
}

/** A unit inside another: it has a fingerprint and problems of its own, and memory need hold only one at a time. */
export interface Part extends Pick<Found, 'state' | 'read'> {
  /** Unique within its store, for ever. */
  readonly name: string;
}

/** Updates to one session, in log order. */
export interface Batch {
  readonly sessionId: string;
  readonly updates: readonly Update[];
  readonly facts?: Facts;
  /** Steps that an earlier reader took for steps of their own, and that only repeat one of this unit's. */
  readonly repeats?: readonly string[];
}

/** What the archive remembers of a unit. */
export interface UnitRecord {
  /** Stays the same when the store moves. */
  readonly id: string;
  readonly source: string;
  readonly path: string;
  /** The path below its root, or the name that its source gives it. */
  readonly name: string;
  /** Null when the unit could not be opened, so that it is tried again. */
  readonly fingerprint: string | null;
  /** The sessions that it supplies with entries. */
  readonly sessionIds: readonly string[];
}

/** A unit that is due to be read. */
export interface Unit extends UnitRecord, Pick<Found, 'read' | 'size' | 'file'> {
  readonly readerVersion: number;
  /** Those of its parts that are due. */
  readonly parts?: ((report: ReadReport) => AsyncIterable<Unit>) | undefined;
}

/** One unit's sessions, as they pass from the fold to the merge. */
export interface Reading<Row extends Entry = Draft> {
  readonly unit: Unit;
  /** The next stage takes them out. A waiting stage keeps its last reading, and would keep them while the next unit is read. */
  readonly sessions: Session<Row>[];
  readonly report: ReadReport;
}

export interface SessionChange {
  readonly before: Session | undefined;
  readonly after: Session;
}

export interface UnitOutcome {
  readonly record: UnitRecord;
  readonly problems: readonly Problem[];
  readonly unknownKinds: ReadonlyMap<string, number>;
}

/** An unpublished copy of the archive. Each call sees what the calls before it wrote. */
export interface ArchiveWriter {
  readonly exclusions: Exclusions;
  /** The archived sessions among these ids, whole. */
  load(ids: readonly string[]): Promise<Map<string, Session>>;
  /** What `load` would return weighs this much. */
  weigh(ids: readonly string[]): Promise<number>;
  /** After a `SessionFault`, none of the changes is saved. Any other error is the archive's own. */
  save(changes: readonly SessionChange[]): Promise<void>;
  saveUnit(outcome: UnitOutcome): void;
  /** Notes the work of a session that is kept out, so that copies of it are kept out too. */
  withhold(session: Session): void;
}

export type Stage<In, Out> = (input: AsyncIterable<In>) => AsyncIterable<Out>;

/** Other threads, which prepare units as this one would. */
export interface UnitThreads {
  readonly count: number;
  /** Starts on the unit. The function gives the result, or null if the caller must prepare the unit itself. */
  begin(unit: Unit): () => Promise<Reading<Entry> | null>;
}
