import { SessionFault } from '../../../pipeline/errors.js';
import { type Layout, layOut, type PlacedEntry } from '../../../pipeline/merge/layout.js';
import type { Session } from '../../../pipeline/model.js';
import { lastSegment } from '../../../pipeline/paths/logged-paths.js';
import type { SessionChange } from '../../../pipeline/ports.js';
import { type Project, projectOf } from '../../../pipeline/projects/projects.js';
import { amongSessions } from '../among-sessions.js';
import type { Database } from '../engine.js';
import type { Changes } from './revised.js';
import { RowAppender, type RowCheck } from './row-appender.js';
import type { Cell } from './row-chunk.js';
import type { SearchIndex } from './search-index.js';
import { sessionCells, stepCells } from './session-rows.js';
import { allSessions, readSessions, weighSessions } from './stored-sessions.js';

/** What one session needs written. */
interface Revision {
  readonly id: string;
  readonly sessionNo: number;
  readonly title: string | undefined;
  readonly layout: Layout;
  /** Whether its title or an entry changed. Nothing else is indexed. */
  readonly newText: boolean;
  /** Whether anything changed. */
  readonly newHead: boolean;
  readonly head: Cell[];
  /** Their cells are made again when they are written. Those of a long session would take as much room as it does. */
  readonly steps: PlacedEntry[];
  /** The keys of the archived steps that go, or that `steps` replace. */
  readonly replaced: string[];
  /** Whether an entry or the title goes for good. */
  readonly drops: boolean;
  /** Of its entries, in all of this run. */
  readonly counts: { readonly added: number; readonly changed: number };
}

interface RowChecks {
  readonly head: RowCheck;
  readonly step: RowCheck;
}

interface StoredHead extends Pick<Project, 'dir' | 'root'> {
  readonly id: string;
  readonly no: number;
}

/** The sessions and steps of a snapshot. Only rows that differ are written. */
export class SessionStore {
  readonly runId: string;
  readonly #db: Database;
  readonly #index: SearchIndex;
  readonly #numbers: Map<string, number>;
  /** A folder keeps the project that it has, until the projects are settled. */
  readonly #roots: Map<string | null, string | null>;
  readonly #steps: RowAppender;
  readonly #check: RowChecks;
  /** Numbers above this were given out here. */
  readonly #lastArchivedNo: number;
  #lastNo: number;
  /** Rows of `_etl.sessions` that wait to be written. */
  readonly #heads = new Map<number, Cell[]>();
  readonly #touched = new Map<number, { added: number; changed: number }>();
  /** For each session that was saved, how many steps had been appended with its last. */
  readonly #lastSteps = new Map<number, number>();
  #erased = 0;
  #erasedAny = false;

  private constructor(
    db: Database,
    index: SearchIndex,
    runId: string,
    stored: readonly StoredHead[],
    steps: RowAppender,
    check: RowChecks,
  ) {
    this.#db = db;
    this.#index = index;
    this.runId = runId;
    this.#numbers = new Map(stored.map(({ id, no }) => [id, no]));
    this.#roots = new Map(stored.map(({ dir, root }) => [dir, root]));
    this.#steps = steps;
    this.#check = check;
    this.#lastArchivedNo = this.#lastNo = stored.reduce((last, { no }) => Math.max(last, no), 0);
  }

  static async open(db: Database, index: SearchIndex, runId: string): Promise<SessionStore> {
    const stored = await db.rows<StoredHead>(
      'SELECT session_id AS id, session_no AS no, project_dir AS dir, project_root AS root FROM _etl.sessions',
    );
    const check = { head: await RowAppender.checkerOf(db, 'sessions'), step: await RowAppender.checkerOf(db, 'steps') };
    return new SessionStore(db, index, runId, stored, await RowAppender.open(db, 'steps'), check);
  }

  /** Whether the snapshot was taken with no session in it. */
  get wasEmpty(): boolean {
    return this.#lastArchivedNo === 0;
  }

  get changedAny(): boolean {
    return this.#touched.size + this.#erased > 0;
  }

  /** Whether text that was stored has been taken out. */
  get erasedAny(): boolean {
    return this.#erasedAny;
  }

  /** Counts only sessions that the public views show, so that a first run's figures agree with them. */
  async changes(): Promise<Changes> {
    const rows = await this.#db.rows<{ session_no: number }>('SELECT session_no FROM _etl.shown_sessions');
    const shown = new Set(rows.map((row) => row.session_no));
    const touched = [...this.#touched].filter(([sessionNo]) => shown.has(sessionNo));
    const added = touched.filter(([sessionNo]) => sessionNo > this.#lastArchivedNo).length;
    return {
      sessions_added: added,
      sessions_changed: touched.length - added,
      sessions_erased: this.#erased,
      entries_added: touched.reduce((sum, [, entries]) => sum + entries.added, 0),
      entries_changed: touched.reduce((sum, [, entries]) => sum + entries.changed, 0),
    };
  }

  /** Whether the session is stored, and whether it was before this snapshot was taken. */
  standing(id: string): 'absent' | 'new' | 'archived' {
    const sessionNo = this.#numbers.get(id);
    return sessionNo === undefined ? 'absent' : sessionNo > this.#lastArchivedNo ? 'new' : 'archived';
  }

  async load(ids: readonly string[]): Promise<Map<string, Session>> {
    const sessions = await readSessions(this.#db, await this.#readable(ids));
    return new Map([...sessions.values()].map((session) => [session.id, session]));
  }

  async weigh(ids: readonly string[]): Promise<number> {
    return weighSessions(this.#db, await this.#readable(ids));
  }

  /** The number of a stored session. Its steps are made visible to queries, which costs a flush only if some wait. */
  numberWithSteps(id: string): number | undefined {
    const sessionNo = this.#numbers.get(id);
    if (sessionNo !== undefined) this.#steps.flushUpTo(this.#lastSteps.get(sessionNo) ?? 0);
    return sessionNo;
  }

  /** `also` is what to write even for a session that is unchanged: its row in `sessions`, and its words in the index. */
  async save(changes: readonly SessionChange[], also = { head: false, words: false }): Promise<void> {
    const revisions = SessionFault.around(() => changes.map((change) => this.#compare(change)));
    for (const { id, sessionNo, newHead, drops, counts } of revisions) {
      this.#numbers.set(id, sessionNo);
      if (newHead) this.#touched.set(sessionNo, counts);
      if (drops) this.markErased();
    }
    const replacing = revisions.filter(({ replaced }) => replaced.length > 0);
    if (replacing.length > 0) {
      const sessionNos = replacing.map(({ sessionNo }) => sessionNo);
      await this.#db.run(
        `DELETE FROM _etl.steps WHERE ${amongSessions(sessionNos)} AND entry_id IN (SELECT unnest($keys))`,
        { keys: replacing.flatMap(({ replaced }) => replaced) },
      );
    }
    for (const { sessionNo, title, layout, newText, newHead, head, steps } of revisions) {
      if (newText || also.words) await this.#index.put(sessionNo, title, layout);
      if (newHead || also.head) this.#heads.set(sessionNo, head);
      await this.#steps.appendAll(cellsOf(sessionNo, steps));
      this.#lastSteps.set(sessionNo, this.#steps.appended);
    }
  }

  /** Stores a new session but for its steps, which the caller copies in under the number that this returns. */
  enrol({ id, facts }: Omit<Session, 'entries'>, layout: Omit<Layout, 'rows' | 'project'>): number {
    const sessionNo = ++this.#lastNo;
    const head = this.#headOf(
      sessionNo,
      { id, facts, entries: [] },
      { ...layout, rows: [], project: projectOf(facts) },
    );
    this.#check.head(head);
    this.#numbers.set(id, sessionNo);
    this.#heads.set(sessionNo, head);
    this.#touched.set(sessionNo, { added: layout.entryCount, changed: 0 });
    return sessionNo;
  }

  /** Counts an archived session as changed by the caller, in this many entries. */
  noteChanged(sessionNo: number, entries: number): void {
    this.#touched.set(sessionNo, { added: 0, changed: entries });
  }

  /**
   * Changes stored sessions, and makes that visible to queries. With `all`, what follows from a session is worked out
   * again under this release's rules, and an index that must be built again is fed from the same pass.
   */
  async revise(
    ids: readonly string[] | 'all',
    change: (session: Session) => Session,
    signal?: AbortSignal,
  ): Promise<void> {
    if (ids.length === 0) return;
    await this.flush();
    const only = ids === 'all' ? undefined : new Set(ids.flatMap((id) => this.#numbers.get(id) ?? []));
    const also = { head: !only, words: !only && (await this.#index.restart()) };
    for await (const sessions of allSessions(this.#db, only)) {
      signal?.throwIfAborted();
      const changes = [...sessions.values()].map((before) => ({ before, after: change(before) }));
      await this.save(changes, also);
    }
    await this.flush();
  }

  async erase(ids: readonly string[]): Promise<void> {
    const sessionNos = ids.flatMap((id) => this.#numbers.get(id) ?? []);
    await this.flush();
    for (const table of ['steps', 'sessions']) {
      await this.#db.run(`DELETE FROM _etl.${table} WHERE session_no IN (SELECT unnest($sessionNos))`, { sessionNos });
    }
    this.#erased += ids.filter((id) => this.standing(id) === 'archived').length;
    if (sessionNos.length > 0) this.markErased();
    for (const id of ids) this.#numbers.delete(id);
    for (const sessionNo of sessionNos) this.#touched.delete(sessionNo);
  }

  /** Makes all that was saved visible to queries. */
  async flush(): Promise<void> {
    this.#steps.flush();
    if (this.#heads.size === 0) return;
    await this.#db.run('DELETE FROM _etl.sessions WHERE session_no IN (SELECT unnest($sessionNos))', {
      sessionNos: [...this.#heads.keys()],
    });
    await RowAppender.insert(this.#db, 'sessions', this.#heads.values());
    this.#heads.clear();
  }

  /** Refuses to go on if a key is stored twice, which only a fault of ours could cause. */
  async checkKeys(): Promise<void> {
    if (this.#touched.size === 0) return;
    const { doubles } = await this.#db.row<{ doubles: number }>(`
      SELECT (SELECT count(*) - count(DISTINCT session_id) FROM _etl.sessions) + count(*) - count(DISTINCT entry_id) AS doubles
      FROM _etl.steps WHERE ${amongSessions(this.#touched.keys())}`);
    if (doubles > 0) throw new Error(`${doubles} keys were stored twice, so the archive was left as it was`);
  }

  close(): void {
    this.#steps.close();
  }

  /** Says that text was taken out. Its words must leave the index, and its bytes the file. */
  markErased(): void {
    this.#erasedAny = true;
    this.#index.noteErasure();
  }

  /** The numbers of those of these sessions that are stored, with all their rows visible to queries. */
  async #readable(ids: readonly string[]): Promise<number[]> {
    const sessionNos = [...new Set(ids)].flatMap((id) => this.#numbers.get(id) ?? []);
    if (sessionNos.some((sessionNo) => this.#touched.has(sessionNo))) await this.flush();
    return sessionNos;
  }

  /** It writes nothing, and throws for all that could not be written. */
  #compare({ before, after }: SessionChange): Revision {
    const sessionNo = this.#numbers.get(after.id) ?? ++this.#lastNo;
    if (new Set(after.entries.map(({ key }) => key)).size < after.entries.length)
      throw new Error(`two entries of ${after.id} have one key`);
    const layout = layOut(after);
    const head = this.#headOf(sessionNo, after, layout);
    this.#check.head(head);
    const title = after.facts.title?.value;
    let newText = !before || before.facts.title?.value !== title;
    const former = before && layOut(before);
    const archived = new Map(former?.rows.map((row) => [row.entry.key, row]));
    const entries = { added: 0, changed: 0, ...this.#touched.get(sessionNo) };
    const steps: PlacedEntry[] = [];
    const replaced: string[] = [];
    for (const row of layout.rows) {
      const cells = stepCells(sessionNo, row);
      const known = archived.get(row.entry.key);
      archived.delete(row.entry.key);
      if (known && sameCells(cells, stepCells(sessionNo, known))) continue;
      this.#check.step(cells);
      steps.push(row);
      if (known) replaced.push(row.entry.key);
      newText ||= row.seq !== null || (known?.seq ?? null) !== null;
      if (row.seq === null) continue;
      if (known) entries.changed++;
      else entries.added++;
    }
    // What is left was dropped: a copy of work that may not be archived.
    for (const key of archived.keys()) replaced.push(key);
    const drops = archived.size > 0 || (before?.facts.title !== undefined && title === undefined);
    const sameSteps = steps.length + replaced.length === 0;
    const same = before && former && sameSteps && sameCells(head, this.#headOf(sessionNo, before, former));
    newText ||= archived.size > 0;
    const counts = sessionNo > this.#lastArchivedNo ? { added: layout.entryCount, changed: 0 } : entries;
    return { id: after.id, sessionNo, title, layout, newText, newHead: !same, head, steps, replaced, drops, counts };
  }

  #headOf(sessionNo: number, session: Session, layout: Layout): Cell[] {
    const root = this.#roots.get(layout.project.dir);
    const project = root ? { ...layout.project, root, name: lastSegment(root) } : layout.project;
    return sessionCells(sessionNo, session, { ...layout, project }, this.runId);
  }
}

function* cellsOf(sessionNo: number, rows: readonly PlacedEntry[]): Iterable<Cell[]> {
  for (const row of rows) yield stepCells(sessionNo, row);
}

function sameCells(a: readonly Cell[], b: readonly Cell[]): boolean {
  return a.every((cell, column) => cell === b[column]);
}
