// How a reading crosses from one thread to another. An object would cross with the name of each of its fields, which
// takes several times as long as its values do.
import { deserialize, serialize } from 'node:v8';
import type { Entry, Session, Usage } from '../../../pipeline/model.js';
import type { Reading, Unit } from '../../../pipeline/ports.js';
import { ReadReport, type ReportData } from '../../../pipeline/read-report.js';

interface Packed {
  readonly report: ReportData;
  readonly sessions: readonly (Omit<Session, 'entries'> & { readonly entries: ReturnType<typeof packEntry>[] })[];
}

/** As bytes, it waits for its turn outside the heap. */
export function packReading({ sessions, report }: Reading<Entry>): Uint8Array<ArrayBuffer> {
  const { problems, unknownKinds, ignored, opened, projectUnread } = report;
  const packed: Packed = {
    report: { problems, unknownKinds, ignored, opened, projectUnread },
    sessions: sessions.splice(0).map((session) => ({ ...session, entries: session.entries.map(packEntry) })),
  };
  return serialize(packed);
}

export function unpackReading(bytes: Uint8Array, unit: Unit): Reading<Entry> {
  const { report, sessions }: Packed = deserialize(bytes);
  const unpack = unpackerOf([unit.id]);
  return {
    unit,
    report: ReadReport.from(report),
    sessions: sessions.map((session) => ({ ...session, entries: session.entries.map(unpack) })),
  };
}

function packEntry(entry: Entry) {
  const { revision, usage } = entry;
  // biome-ignore format: each line mirrors one in `unpackerOf`
  return [
    entry.key, entry.alias, entry.time, entry.subagent, entry.origin, entry.inherited, entry.doneBy, entry.copyOf,
    entry.branch, entry.standIn, entry.verdict, entry.error, entry.byPerson, entry.generated, entry.truncated,
    entry.kind, entry.text, entry.output, entry.summary, entry.status, entry.exitCode, entry.tool, entry.path,
    entry.diff, entry.diffFit, entry.linesAdded, entry.linesRemoved,
    revision.time, revision.ordinal, revision.reader, revision.size,
    usage && packUsage(usage),
  ] as const;
}

function unpackerOf(suppliers: readonly string[]): (packed: ReturnType<typeof packEntry>) => Entry {
  // biome-ignore format: each line mirrors one in `packEntry`
  return ([
    key, alias, time, subagent, origin, inherited, doneBy, copyOf,
    branch, standIn, verdict, error, byPerson, generated, truncated,
    kind, text, output, summary, status, exitCode, tool, path,
    diff, diffFit, linesAdded, linesRemoved,
    revisedAt, ordinal, reader, size,
    usage,
  ]) => ({
    key, alias, time, subagent, origin, inherited, doneBy, copyOf,
    branch, standIn, verdict, error, byPerson, generated, truncated,
    kind, text, output, summary, status, exitCode, tool, path,
    diff, diffFit, linesAdded, linesRemoved,
    revision: { time: revisedAt, ordinal, reader, size },
    usage: usage && unpackUsage(usage),
    suppliers,
  });
}

function packUsage(usage: Usage) {
  // biome-ignore format: each line mirrors one in `unpackUsage`
  return [
    usage.model, usage.speed, usage.seller, usage.calls, usage.costUsd,
    usage.inputTokens, usage.outputTokens, usage.cacheReadTokens, usage.cacheWriteTokens, usage.cacheWrite1hTokens,
  ] as const;
}

// biome-ignore format: each line mirrors one in `packUsage`
function unpackUsage([
  model, speed, seller, calls, costUsd,
  inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, cacheWrite1hTokens,
]: ReturnType<typeof packUsage>): Usage {
  return {
    model, speed, seller, calls, costUsd,
    inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, cacheWrite1hTokens,
    estimatedCostUsd: null,
  };
}
