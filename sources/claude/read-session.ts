import type { Update } from '../../pipeline/model.js';
import type { Batch } from '../../pipeline/ports.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { asInherited } from '../decoders/steps.js';
import { inTimeOrder } from '../decoders/time-order.js';
import type { Fields } from '../io/fields.js';
import type { FileState } from '../io/files.js';
import { readJsonFile } from '../io/json-file.js';
import { type LineParser, readRecords } from '../io/json-lines.js';
import { LogFacts } from './facts.js';
import { logLine } from './log-line.js';
import { sideCallReader } from './model-calls.js';
import { quickParser } from './quick-parse.js';
import { quickRelayParser } from './quick-relays.js';
import { Relays, relayedRecord, relayingAgent } from './relays.js';
import { SharedState, Transcript } from './transcript.js';

/** The files that are read as one. */
export interface SessionFiles {
  /** Null for a sub-agent's log that lies among the sessions, as before 2.1: only its lines name its session. */
  readonly id: string | null;
  readonly log: FileState | null;
  /** Earlier logs of the session that the program renamed rather than overwrote, the oldest first. */
  readonly setAside: readonly FileState[];
  readonly subagents: readonly SubagentFiles[];
  /** Calls that are in no conversation, such as the one that writes a compaction. */
  readonly sideCalls: FileState | null;
  /** Outputs that were too long for the log, by file name. */
  readonly savedOutputs: ReadonlyMap<string, FileState>;
}

export interface SubagentFiles {
  readonly agentId: string;
  readonly log: FileState;
  readonly meta: FileState | null;
}

/**
 * Reads a session's log and its sub-agents' logs, and weaves them together by time.
 *
 * @param parserFor With one that returns `recordOn`, every byte is parsed. So too for `relayParserFor`.
 */
export function* readSession(
  files: SessionFiles,
  report: ReadReport,
  parserFor = quickParser,
  relayParserFor = quickRelayParser,
): Iterable<Batch> {
  const shared = new SharedState(files.savedOutputs);
  const facts = new LogFacts(files.id);
  const relays = new Relays();
  const parserOf = (into?: Transcript): LineParser => parserFor((callId) => into?.awaitedTool(callId) ?? null);

  function* read(file: FileState, take: (record: Fields, ordinal: number) => void, parse: LineParser): Iterable<Batch> {
    for (const _ of readRecords(file, report, take, parse)) {
      if (facts.sessionId !== null) yield { sessionId: facts.sessionId, updates: [] };
    }
  }

  // The session's own log comes first, because some sub-agents' logs begin by repeating it.
  const own = new Transcript(shared, null, report);
  let copied = 0;
  for (const file of files.log ? [...files.setAside, files.log] : files.setAside) {
    const take = (record: Fields, ordinal: number): void => {
      const agentId = relayingAgent(record);
      if (agentId !== null) {
        shared.names.link(agentId, record.parentToolUseID);
        relays.note(agentId, record, file, ordinal);
      } else if (own.add(record, ordinal)) {
        facts.addOwn(record);
        // A fork begins with its copy, and marks only some of the lines in it.
        if (facts.isCopy(record)) copied = own.starts.length;
      }
    };
    yield* read(file, take, parserOf(own));
  }

  const subagents = new Map<string, Transcript>();
  const transcriptOf = (agentId: string, meta?: Fields): Transcript => {
    const transcript = subagents.get(agentId) ?? new Transcript(shared, shared.names.nameOf(agentId, meta), report);
    subagents.set(agentId, transcript);
    return transcript;
  };
  for (const { agentId, log, meta } of files.subagents) {
    const transcript = transcriptOf(agentId, (meta && readJsonFile(meta, report)) ?? {});
    const take = (record: Fields, ordinal: number): void => {
      if (transcript.add(record, ordinal)) facts.addSubagent(record);
    };
    yield* read(log, take, parserOf(transcript));
  }

  const parseRelay = relayParserFor((agentId, callId) => subagents.get(agentId)?.awaitedTool(callId) ?? null);
  for (const [file, ordinals] of relays.missing(shared.seen)) {
    const take = (record: Fields): void => {
      const agentId = relayingAgent(record);
      if (agentId === null) return;
      const relayed = relayedRecord(record);
      transcriptOf(agentId).add(relayed, null);
      for (const line of [record, relayed]) facts.addFolder(line);
    };
    yield* read(file, take, (line) => (ordinals.has(line.ordinal) ? parseRelay(line, file.path, report) : null));
  }

  const sideCalls: Update[] = [];
  if (files.sideCalls) {
    const updatesOn = sideCallReader();
    yield* read(
      files.sideCalls,
      (record, ordinal) => sideCalls.push(...updatesOn(logLine(record, ordinal))),
      parserOf(),
    );
  }

  const { sessionId } = facts;
  if (sessionId === null) return;
  const logs = [
    own.starts.map((update, index) => (index < copied ? asInherited(update) : update)),
    ...[...subagents.values()].map((transcript) => subagentStarts(transcript, files)),
    sideCalls,
  ].filter((log) => log.length > 0);
  yield { sessionId, updates: inTimeOrder(logs), facts: facts.claims(shared.seen.lines), repeats: shared.repeats };
  for (const transcript of [own, ...subagents.values()]) yield { sessionId, updates: transcript.finish() };
  yield { sessionId, updates: shared.background.updates() };
}

/** Versions around 2.0 start idle sub-agents to fill the cache. Their tokens count, but their greeting is noise. */
function subagentStarts({ task, isIdle, starts }: Transcript, { id }: SessionFiles): Update[] {
  const warmUp = task === 'Warmup' || (id === null && task === null && isIdle);
  return warmUp ? starts.filter(({ items }) => items[0]?.kind !== 'answer') : starts;
}
