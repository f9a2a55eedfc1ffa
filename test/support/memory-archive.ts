import { basename } from 'node:path';
import { weightOf } from '../../pipeline/memory.js';
import { Exclusions } from '../../pipeline/merge/exclusions.js';
import { layOut } from '../../pipeline/merge/layout.js';
import type { Entry, Problem, Session } from '../../pipeline/model.js';
import { planRun } from '../../pipeline/plan.js';
import type { ArchiveWriter, Reader, SessionChange, UnitOutcome } from '../../pipeline/ports.js';
import { ProjectFinder } from '../../pipeline/projects/project-finder.js';
import { type LoadTally, loadUnits } from '../../pipeline/run.js';
import { createRedactor } from '../../pipeline/secrets/redactor.js';

/** An entry as the public views show it. */
export interface Row extends Omit<Entry, 'revision' | 'suppliers' | 'alias'> {
  readonly sessionId: string;
  readonly turn: number;
  readonly occurredAt: number | null;
  readonly removed: boolean;
}

export const plainProjects = new ProjectFinder([]);
const redactor = createRedactor();

/** An archive without a database, for driving the pipeline over real files many times a second. */
export class MemoryArchive implements ArchiveWriter {
  readonly sessions = new Map<string, Session>();
  readonly #units = new Map<string, UnitOutcome>();
  readonly exclusions = new Exclusions();

  /** Loads what changed under these roots, as `deja-etl run` does. */
  async run(source: Reader, roots: readonly string[], { full = false } = {}): Promise<LoadTally & { read: number }> {
    const records = [...this.#units.values()].map((unit) => unit.record);
    const { due } = planRun([{ source, found: await source.discover(roots) }], records, full);
    return { ...(await loadUnits(due, this, { redactor, exclude: [], projects: plainProjects })), read: due.length };
  }

  /** Every entry, model calls included, by session and place. */
  get rows(): Row[] {
    const sessions = [...this.sessions.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
    return sessions.flatMap((session) =>
      layOut(session).rows.map(({ entry: { revision, suppliers, alias, ...entry }, turn, occurredAt, path }) => ({
        ...entry,
        sessionId: session.id,
        turn,
        occurredAt,
        path,
        removed: suppliers.length === 0,
      })),
    );
  }

  get problems(): Problem[] {
    return [...this.#units.values()].flatMap((unit) => unit.problems);
  }

  /** Each problem as `<file name>:<line> <code>`. */
  get damage(): string[] {
    return this.problems.map(({ path, line, code }) => `${basename(path)}${line === null ? '' : `:${line}`} ${code}`);
  }

  /** These fields of every row. */
  select(...fields: (keyof Row)[]): unknown[][] {
    return this.rows.map((row) => fields.map((field) => row[field]));
  }

  get texts(): (string | null)[] {
    return this.rows.map((row) => row.text);
  }

  /** A session's facts without their ranks, and its times. */
  about(id: string): Record<string, unknown> {
    const session = this.sessions.get(id);
    if (!session) throw new Error(`${id} is not archived`);
    const { startedAt, updatedAt, project, model } = layOut(session);
    const facts = Object.entries(session.facts).map(([name, claim]) => [name, claim.value]);
    return { ...Object.fromEntries(facts), startedAt, updatedAt, project: project.name, model };
  }

  async load(ids: readonly string[]): Promise<Map<string, Session>> {
    return new Map([...this.sessions].filter(([id]) => ids.includes(id)));
  }

  async weigh(ids: readonly string[]): Promise<number> {
    return [...this.sessions.values()].reduce((sum, one) => sum + (ids.includes(one.id) ? weightOf(one) : 0), 0);
  }

  async save(changes: readonly SessionChange[]): Promise<void> {
    for (const { after } of changes) this.sessions.set(after.id, after);
  }

  saveUnit(outcome: UnitOutcome): void {
    this.#units.set(outcome.record.id, outcome);
  }

  /** Copies are settled by the real writer alone. */
  withhold(): void {}
}
