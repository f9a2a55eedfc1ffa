import { hashOf } from '../../pipeline/hash.js';
import type { Update } from '../../pipeline/model.js';

/** What a record says of one step. Without items, it only holds the step's place. */
export type StepContent = Pick<Update, 'step' | 'alias' | 'items' | 'mode'>;

/** Where and when a log says something. */
export interface Moment {
  readonly time: number | null;
  readonly ordinal: number;
}

/** The first update of a step that is named by ids that a fork's copy keeps, so that its name is also its origin. */
export function firstUpdate({ step, items }: StepContent, { time, ordinal }: Moment, subagent: string | null): Update {
  return { step, origin: step, items, time, ordinal, subagent };
}

/** An update of a step that has begun. It has no `time`, so it cannot move a step when logs are woven. */
export function laterUpdate({ step, items, mode }: StepContent, { time, ordinal }: Moment): Update {
  return { step, items, mode, revisedAt: time, ordinal };
}

/** The same update, of a step that the store shows to be a copy. */
export function asInherited(update: Update): Update {
  return { ...update, inherited: true };
}

/** A name and a count, however long: `functions.WebSearch:0`, or as a gateway that allows fewer characters spells that. */
const COUNTED = /^\D*[\W_]\d+$|:\d+$|^(?:[a-z]+_)?functions?(?:[\W_]|[A-Z][a-z]).*\d$/;

/** Whether an id that a model's provider gave names one thing. That of a gateway can be as plain as `call_0`, and repeat. */
export function isUnique(id: string | null): boolean {
  return isLong(id) && !COUNTED.test(id);
}

/** Agents' own ids are long and random. */
function isLong(id: string | null): id is string {
  return id !== null && id.length >= 20;
}

/**
 * Names a step by a provider's id, or by its `place` in the log if that id can repeat. Archives hold the first step
 * with a long id under that id, which the alias finds.
 */
export function namesOf(id: string | null, place: string, prefix = ''): Pick<Update, 'step' | 'alias'> {
  if (isUnique(id)) return { step: prefix + id };
  return isLong(id) ? { step: prefix + place, alias: prefix + id } : { step: prefix + place };
}

/** Names a record by its id. If that could be another session's too, its time is added; without one, its content counts. */
export function recordName(id: string | null, time: number | null, content: unknown): string {
  return isLong(id) ? id : `${id ?? hashOf(JSON.stringify(content))}@${time}`;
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
