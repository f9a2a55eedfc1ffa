import { type Moment, recordName } from '../decoders/steps.js';
import { type Fields, fieldsOf, isoTimeOf, nonBlankOf } from '../io/fields.js';

/** A line of a conversation. */
export interface LogLine extends Moment {
  readonly record: Fields;
  /** The same wherever a fork or a compaction copies the line. */
  readonly name: string;
}

export function logLine(record: Fields, ordinal: number): LogLine {
  const time = isoTimeOf(record.timestamp);
  // A fork that renames the lines notes their old names.
  const uuid = nonBlankOf(fieldsOf(record.forkedFrom).messageUuid) ?? nonBlankOf(record.uuid);
  return { record, name: recordName(uuid, time, record.message ?? record.attachment ?? null), time, ordinal };
}

/** What the logs of one session have given so far. They repeat each other, and the first to give a thing keeps it. */
export class Seen {
  readonly lines = new Set<string>();
  readonly toolCalls = new Set<string>();
  /** The step of each model call and the most output tokens logged for it, by the id of the model's message. */
  readonly modelCalls = new Map<string, { readonly step: string; readonly outputTokens: number }>();
}
