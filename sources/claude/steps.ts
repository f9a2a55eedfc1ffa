import { hashOf } from '../../pipeline/hash.js';
import type { Item, Update } from '../../pipeline/model.js';
import { type Fields, fieldsOf, isoTimeOf, wordsOf } from '../io/fields.js';

/** A step's one update, which later lines revise in place. */
export type Step = { -readonly [Name in keyof Update]: Update[Name] };

/** A line of a conversation. */
export interface LogLine {
  readonly record: Fields;
  /** The same wherever a fork or a compaction copies the line. */
  readonly name: string;
  readonly time: number | null;
  readonly ordinal: number;
}

/** Claude's own ids are long and random. Those of a gateway to another model can be as plain as `call_0`, and repeat. */
export function isUnique(id: string | null): id is string {
  return id !== null && id.length >= 20;
}

export function logLine(record: Fields, ordinal: number): LogLine {
  const time = isoTimeOf(record.timestamp);
  // A fork that renames the lines notes their old names.
  const uuid = wordsOf(fieldsOf(record.forkedFrom).messageUuid) ?? wordsOf(record.uuid);
  const name = isUnique(uuid) ? uuid : `${uuid ?? hashOf(JSON.stringify([record.message, record.attachment]))}@${time}`;
  return { record, name, time, ordinal };
}

/** A step is named by ids that its copies keep, so its name is also its origin. */
export function newStep(name: string, items: readonly Item[], line: LogLine, subagent: string | null): Step {
  const { time, ordinal } = line;
  return { step: name, origin: name, items, time, revisedAt: time, ordinal, subagent, inherited: false };
}

export function revise(step: Step, items: readonly Item[], line: LogLine): void {
  step.items = items;
  step.revisedAt = line.time;
  step.ordinal = line.ordinal;
}

/** What the logs of one session have given so far. They repeat each other, and the first to give a thing keeps it. */
export class Seen {
  readonly lines = new Set<string>();
  readonly toolCalls = new Set<string>();
  /** By the id of the model's message. */
  readonly modelCalls = new Map<string, Step>();
}
