import { hashOf } from '../../pipeline/hash.js';
import type { Item, Update } from '../../pipeline/model.js';

/** A step's one update, for a reader that revises it in place and hands it over when the whole log is read. */
export type Step = { -readonly [Name in keyof Update]: Update[Name] };

/** Where and when a log says something. */
export interface Moment {
  readonly time: number | null;
  readonly ordinal: number;
}

/** A step that is named by ids that a fork's copy keeps, so that its name is also its origin. */
export function newStep(name: string, items: readonly Item[], at: Moment, subagent: string | null): Step {
  const { time, ordinal } = at;
  return { step: name, origin: name, items, time, revisedAt: time, ordinal, subagent, inherited: false };
}

export function revise(step: Step, items: readonly Item[], at: Moment): void {
  step.items = items;
  step.revisedAt = at.time;
  step.ordinal = at.ordinal;
}

/** Agents' own ids are long and random. Those of a gateway to another model can be as plain as `call_0`, and repeat. */
export function isUnique(id: string | null): id is string {
  return id !== null && id.length >= 20;
}

/** Names a record by its id. If that could be another session's too, its time is added; without one, its content counts. */
export function recordName(id: string | null, time: number | null, content: unknown): string {
  return isUnique(id) ? id : `${id ?? hashOf(JSON.stringify(content))}@${time}`;
}

/** Names things that have no id by their hash and how often it came before, so two equal records stay two. */
export class RepeatCounter {
  readonly #counts = new Map<string, number>();

  next(hash: string): string {
    const count = this.#counts.get(hash) ?? 0;
    this.#counts.set(hash, count + 1);
    return `${hash}#${count}`;
  }
}
