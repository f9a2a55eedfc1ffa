import type { Update } from '../../pipeline/model.js';
import type { Batch } from '../../pipeline/ports.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { asInherited } from '../decoders/steps.js';
import { inTimeOrder } from '../decoders/time-order.js';
import { type Fields, nonBlankOf } from '../io/fields.js';
import type { FileState } from '../io/files.js';
import { readJsonFile } from '../io/json-file.js';
import { readRecords } from '../io/json-lines.js';
import { LogFacts } from './facts.js';
import { logLine, Seen } from './log-line.js';
import { sideCallReader } from './model-calls.js';
import { quickParser } from './quick-parse.js';
import { Transcript } from './transcript.js';

/** The files that are read as one. */
export interface SessionFiles {
  /** Null for a sub-agent's log that lies among the sessions, as before 2.1: only its lines name its session. */
  readonly id: string | null;
  readonly log: FileState | null;
  readonly subagents: readonly SubagentFiles[];
  /** Calls that are in no conversation, such as the one that writes a compaction. */
  readonly sideCalls: FileState | null;
}

export interface SubagentFiles {
  /** `agent-<id>` */
  readonly name: string;
  readonly log: FileState;
  readonly meta: FileState | null;
}

/**
 * Reads a session's log and its sub-agents' logs, and weaves them together by time.
 *
 * @param parserFor With one that returns `recordOn`, every byte is parsed.
 */
export function* readSession(files: SessionFiles, report: ReadReport, parserFor = quickParser): Iterable<Batch> {
  const seen = new Seen();
  const facts = new LogFacts(files.id);
  const logs: Update[][] = [];
  const revisions: Update[][] = [];

  function* read(file: FileState, take: (record: Fields, ordinal: number) => void, into?: Transcript): Iterable<Batch> {
    const parse = parserFor((callId) => into?.awaitedTool(callId) ?? null);
    for (const _ of readRecords(file, report, take, parse)) {
      if (facts.sessionId !== null) yield { sessionId: facts.sessionId, updates: [] };
    }
  }

  // The session's own log comes first, because some sub-agents' logs begin by repeating it.
  if (files.log) {
    const transcript = new Transcript(seen, null, report);
    let copied = 0;
    const take = (record: Fields, ordinal: number): void => {
      if (!transcript.add(record, ordinal)) return;
      facts.addOwn(record);
      // A fork begins with its copy, and marks only some of the lines in it.
      if (facts.isCopy(record)) copied = transcript.starts.length;
    };
    yield* read(files.log, take, transcript);
    logs.push(transcript.starts.map((update, index) => (index < copied ? asInherited(update) : update)));
    revisions.push(transcript.finish());
  }

  for (const subagent of files.subagents) {
    const transcript = new Transcript(seen, nameOf(subagent, report), report);
    const take = (record: Fields, ordinal: number): void => {
      if (transcript.add(record, ordinal)) facts.addSubagent(record);
    };
    yield* read(subagent.log, take, transcript);
    // Versions around 2.0 start idle sub-agents to fill the cache. Their tokens count, but their greeting is noise.
    const warmUp = transcript.task === 'Warmup' || (files.id === null && transcript.task === null && transcript.isIdle);
    logs.push(warmUp ? transcript.starts.filter(({ items }) => items[0]?.kind !== 'answer') : transcript.starts);
    revisions.push(transcript.finish());
  }

  if (files.sideCalls) {
    const updates: Update[] = [];
    const updatesOn = sideCallReader();
    yield* read(files.sideCalls, (record, ordinal) => updates.push(...updatesOn(logLine(record, ordinal))));
    logs.push(updates);
  }

  const { sessionId } = facts;
  if (sessionId === null) return;
  yield { sessionId, updates: inTimeOrder(logs), facts: facts.claims(seen.lines) };
  for (const updates of revisions) yield { sessionId, updates };
}

/** The kind of a sub-agent, such as `Explore`, where a file beside its log tells it. */
function nameOf({ name, meta }: SubagentFiles, report: ReadReport): string {
  return nonBlankOf(meta && readJsonFile(meta, report)?.agentType) ?? name;
}
