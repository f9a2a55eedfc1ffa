import { hashOf } from '../hash.js';
import { ENTRY_WEIGHT, MAX_WEIGHT, tooHeavy } from '../memory.js';
import { mergeFacts } from '../merge/merge.js';
import { type Draft, type Facts, type Item, type Session, sizeOf, splitSessionId, type Update } from '../model.js';
import type { Batch, Reading, Unit } from '../ports.js';
import type { ReadReport } from '../read-report.js';
import { followedUp } from './background.js';
import type { Decoded } from './decode.js';

/** An origin is stored as a 64-bit number. */
const ORIGIN_DIGITS = 16;

interface FoldedStep {
  name: string;
  alias: string | undefined;
  readonly origin: string | undefined;
  readonly inherited: boolean;
  readonly doneBy: string | null;
  readonly branch: string | null;
  readonly standIn: boolean;
  items: readonly Item[];
  subagent: string | null;
  revisedAt: number | null;
  ordinal: number;
  readonly time: number | null;
}

/** Folds each unit's updates into whole sessions. It holds one version of each step, never the log. */
export async function* fold(input: AsyncIterable<Decoded>): AsyncIterable<Reading> {
  const folds = new UnitFold();
  for await (const { unit, report, batch } of input) {
    try {
      if (batch) folds.add(batch);
    } catch (error) {
      report.refuse(unit.path, error);
    }
    if (!batch) yield folds.take(unit, report);
  }
}

/** The sessions of the unit that is being read. */
class UnitFold {
  readonly #sessions = new Map<string, SessionFold>();
  #weight = 0;

  add(batch: Batch): void {
    // The archive holds only valid Unicode, and must find the session again under its id.
    const id = batch.sessionId.toWellFormed();
    const session = this.#sessions.get(id) ?? new SessionFold(id);
    this.#sessions.set(id, session);
    this.#weight -= session.weight;
    session.add(batch);
    this.#weight += session.weight;
    if (this.#weight > MAX_WEIGHT) throw tooHeavy('it');
  }

  /** Ends the unit, and makes room for the next. */
  take(unit: Unit, report: ReadReport): Reading {
    const folds = report.refused ? [] : [...this.#sessions.values()];
    this.#sessions.clear();
    this.#weight = 0;
    try {
      return { unit, report, sessions: folds.map((session) => session.finish(unit)) };
    } catch (error) {
      report.refuse(unit.path, error);
      return { unit, report, sessions: [] };
    }
  }
}

/** Place and time come from a step's first update; kind and content from its last. */
export class SessionFold {
  readonly #id: string;
  readonly #steps = new Map<string, FoldedStep>();
  readonly #repeats: string[] = [];
  #facts: Facts = {};
  /** Of all that it holds. */
  weight = 0;

  constructor(id: string) {
    this.#id = id;
  }

  add({ updates, facts, repeats = [] }: Batch): void {
    for (const step of repeats) this.#repeats.push(hashOf(this.#id, step, 0));
    if (facts) this.#facts = mergeFacts(this.#facts, facts);
    for (const update of updates) this.#apply(update);
  }

  finish(unit: Pick<Unit, 'id' | 'readerVersion'>): Session<Draft> {
    const suppliers = [unit.id];
    const { source } = splitSessionId(this.#id);
    const entries: Draft[] = [];
    const followed = followedUp(this.#steps.values());
    // Agents repeat the words of one refusal for each call that was waiting with it.
    let refusedWith: string | null | undefined;
    for (const [place, step] of this.#steps) {
      // A long session would otherwise be held twice.
      this.#steps.delete(place);
      const isRefused = step.items[0]?.status === 'refused';
      if (!isRefused && step.items.some(({ kind }) => kind !== 'usage')) refusedWith = undefined;
      for (const [index, logged] of step.items.entries()) {
        const item = (logged.job && followed.get(logged)) ?? logged;
        const isRefusal = isRefused && item.kind === 'reply';
        if (isRefusal && item.text === refusedWith) continue;
        if (isRefusal) refusedWith = item.text;
        entries.push({
          key: hashOf(this.#id, step.name, index),
          alias: step.alias === undefined ? null : hashOf(this.#id, step.alias, index),
          time: step.time,
          // The person's words are their own, whichever agent's step they declined.
          subagent: isRefusal ? null : step.subagent,
          revision: { time: step.revisedAt, ordinal: step.ordinal, reader: unit.readerVersion, size: sizeOf(item) },
          suppliers,
          origin: step.origin === undefined ? null : hashOf(source, step.origin, index).slice(0, ORIGIN_DIGITS),
          inherited: step.inherited,
          doneBy: step.doneBy,
          branch: step.branch,
          standIn: step.standIn,
          verdict: null,
          error: null,
          copyOf: null,
          kind: item.kind,
          text: item.text ?? null,
          output: item.output ?? null,
          summary: item.summary ?? null,
          status: item.status ?? null,
          exitCode: item.exitCode ?? null,
          tool: item.tool ?? null,
          path: item.path ?? null,
          diff: item.diff ?? null,
          diffFit: item.diffFit ?? null,
          linesAdded: null,
          linesRemoved: null,
          generated: item.generated ?? false,
          byPerson: item.byPerson ?? false,
          truncated: item.truncated ?? false,
          usage: item.usage ?? null,
          change: item.change ?? null,
        });
      }
    }
    return { id: this.#id, facts: this.#facts, entries, repeats: this.#repeats };
  }

  #apply(update: Update): void {
    const place = update.slot ?? update.step;
    let step = this.#steps.get(place);
    if (!step) {
      if (update.mode === 'status') return;
      const time = update.time ?? null;
      const { alias, origin, inherited = false, doneBy = null, branch = null, standIn = false } = update;
      step = {
        name: update.step,
        alias,
        origin,
        inherited,
        doneBy,
        branch,
        standIn,
        items: [],
        subagent: update.subagent ?? null,
        revisedAt: null,
        ordinal: 0,
        time,
      };
      this.#steps.set(place, step);
    }
    const items = revise(step.items, update);
    if (items === step.items) return;
    // A replay whose live updates are gone from the log must not outrank the archived live version.
    const onlyReplayed = update.mode === 'replay' && step.items.length === 0;
    step.name = update.step;
    this.weight += totalSize(items) - totalSize(step.items) + ENTRY_WEIGHT * (items.length - step.items.length);
    step.items = items;
    step.subagent ??= update.subagent ?? null;
    if (onlyReplayed) return;
    step.ordinal = update.ordinal;
    const revisedAt = update.revisedAt ?? update.time ?? null;
    if (revisedAt !== null) step.revisedAt = Math.max(step.revisedAt ?? revisedAt, revisedAt);
  }
}

/** The step's items after an update; the same array if the update changes nothing. */
function revise(known: readonly Item[], { items, mode }: Update): readonly Item[] {
  if (mode === 'replace') return items;
  const [old] = known;
  const [next] = items;
  if (!next) return known;
  if (!old) return items;
  if (mode === 'status') return known.map((item) => ({ ...item, status: next.status ?? null }));
  if (mode === 'append')
    return [{ ...next, text: (old.kind === next.kind ? (old.text ?? '') : '') + (next.text ?? '') }];
  // As in the merge, finished beats running. Were it otherwise, the result would depend on when the log was read.
  if (old.status !== 'running' && next.status === 'running' && old.status && old.kind === next.kind) return known;
  if (mode !== 'replay' || old.status === 'running') return items;
  // A replay can lack fields of the live update. It counts only where it has more, as after a damaged line.
  return totalSize(items) > totalSize(known) ? items : known;
}

function totalSize(items: readonly Item[]): number {
  return items.reduce((sum, item) => sum + sizeOf(item), 0);
}
