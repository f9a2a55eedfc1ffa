import { ANY_SOURCE } from '../../pipeline/merge/delegation.js';
import type { Facts } from '../../pipeline/model.js';
import type { Batch } from '../../pipeline/ports.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { claims } from '../decoders/claim.js';
import { nonBlankOf, timeOf } from '../io/fields.js';
import { type FileState, readWhole } from '../io/files.js';
import { readLines } from '../io/lines.js';
import { ProjectGuess } from './project-guess.js';
import { FROM_TASK_LOG, START_FROM_FILE } from './ranks.js';
import { TaskDecoder } from './task-events.js';
import { taskRecordOn } from './task-records.js';

/** The name of the source that reads the store of the agent that a chat names. */
export type SourceOfAgent = (agentId: string) => string | undefined;

export interface TaskLog {
  readonly uid: string;
  readonly events: FileState;
  readonly pointer: FileState;
  readonly facts: Facts;
  /** The folders of the IDEs' recent projects. */
  readonly projects: readonly string[];
  readonly sourceOfAgent: SourceOfAgent;
  /** Whether a workspace file is damaged. Only the file that holds a log's chat tells its project for sure. */
  mayLackChat(): boolean;
}

const MAX_POINTER_BYTES = 4096;

export function* readTaskLog(log: TaskLog, report: ReadReport): Iterable<Batch> {
  const { uid, events, facts, projects } = log;
  const sessionId = `jetbrains:${uid}`;
  yield { sessionId, updates: [], facts: { ...facts, ...readPointer(log, report) } };
  if (!events.exists) return;
  const decoder = new TaskDecoder(report);
  const project = new ProjectGuess();
  for (const lines of readLines(events.path)) {
    const updates = lines.flatMap((line) => {
      const record = taskRecordOn(line, events.path, report);
      return record ? decoder.decode(record, line.ordinal) : [];
    });
    project.see(updates);
    yield { sessionId, updates };
  }
  // These facts count only where no chat has them. Of the times that the file has had, the earliest is nearest to the start.
  const modifiedAt = timeOf(events.modifiedAt);
  const guessed = claims([FROM_TASK_LOG], { agent: decoder.agent, projectDir: project.among(projects), modifiedAt });
  report.projectUnread ||= !guessed.projectDir && log.mayLackChat();
  const start = claims([START_FROM_FILE, -events.modifiedAt], { startedAt: modifiedAt });
  yield { sessionId, updates: [], facts: { ...guessed, ...start }, repeats: decoder.repeats };
}

/** `.agentsession` holds `<agent id>:<session id>`; the second part may be absent, and may have colons of its own. */
function readPointer({ pointer, sourceOfAgent }: TaskLog, report: ReadReport): Facts {
  const [line = ''] = readWhole(pointer, MAX_POINTER_BYTES, report)?.toString().trim().split('\n') ?? [];
  const [agent = '', ...rest] = line.trim().split(':');
  const agentSessionId = nonBlankOf(rest.join(':'));
  const twin = agentSessionId && `${sourceOfAgent(agent) ?? ANY_SOURCE}:${agentSessionId}`;
  return claims([FROM_TASK_LOG, 1], { agent: nonBlankOf(agent), agentSessionId, twin });
}
