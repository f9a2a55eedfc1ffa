import type { Update } from '../../pipeline/model.js';
import { type Moment, recordName, type StepContent } from '../decoders/steps.js';
import { type Fields, fieldsOf, isoTimeOf, nonBlankOf } from '../io/fields.js';

/** A line of a conversation. */
export interface LogLine {
  readonly record: Fields;
  readonly time: number | null;
  /** The same wherever a fork or a compaction copies the line. */
  readonly name: string;
  /** When its content counts as written. A relayed line says less than the sub-agent's own, so it must rank below. */
  readonly revised: Moment;
}

const BEFORE_ALL: Moment = { time: 0, ordinal: 0 };

/** @param ordinal Null for a line that another log relays. */
export function logLine(record: Fields, ordinal: number | null): LogLine {
  const time = isoTimeOf(record.timestamp);
  // A fork that renames the lines notes their old names.
  const uuid = nonBlankOf(fieldsOf(record.forkedFrom).messageUuid) ?? nonBlankOf(record.uuid);
  const name = recordName(uuid, time, record.message ?? record.attachment ?? null);
  return { record, name, time, revised: ordinal === null ? BEFORE_ALL : { time, ordinal } };
}

/** `HEAD` is logged where there is no branch. */
export function branchOf({ gitBranch }: Fields): string | null {
  return gitBranch === 'HEAD' ? null : nonBlankOf(gitBranch);
}

/** The first update of a step that begins on this line. A fork's copy keeps the step's name, so that is its origin. */
export function startOn(line: LogLine, { step, alias, items }: StepContent, subagent: string | null): Update {
  const { time: revisedAt, ordinal } = line.revised;
  return {
    step,
    alias,
    origin: step,
    items,
    time: line.time,
    revisedAt,
    ordinal,
    subagent,
    branch: branchOf(line.record),
  };
}

/** What the logs of one session have given so far. They repeat each other, and the first to give a thing keeps it. */
export class Seen {
  readonly lines = new Set<string>();
  readonly toolCalls = new Set<string>();
  /** The step of each model call and how far its fullest line had got, by the id of the model's message. */
  readonly modelCalls = new Map<string, { readonly step: string; readonly extent: number }>();
}
