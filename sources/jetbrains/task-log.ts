import type { Facts } from '../../pipeline/model.js';
import type { Batch } from '../../pipeline/ports.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { claims } from '../decoders/claim.js';
import { wordsOf } from '../io/fields.js';
import { attempt, type FileState } from '../io/files.js';
import { lineText, readLines } from '../io/lines.js';
import { FROM_TASK_LOG } from './ranks.js';
import { TaskDecoder } from './task-events.js';
import { taskRecordOn } from './task-records.js';

export interface TaskLog {
  readonly uid: string;
  readonly events: FileState;
  readonly pointer: FileState;
  readonly facts: Facts;
}

/** The agents whose own store we read, and the source that does. */
const SOURCE_OF_AGENT: ReadonlyMap<string, string> = new Map([
  ['acp.registry.junie', 'junie'],
  ['acp.junie', 'junie'],
  ['junie', 'junie'],
]);
const MAX_POINTER_BYTES = 4096;

export function* readTaskLog({ uid, events, pointer, facts }: TaskLog, report: ReadReport): Iterable<Batch> {
  const sessionId = `jetbrains:${uid}`;
  yield { sessionId, updates: [], facts: { ...facts, ...readPointer(pointer, report) } };
  if (!events.exists) return;
  const decoder = new TaskDecoder(report);
  for (const lines of readLines(events.path)) {
    const updates = lines.flatMap((line) => {
      const record = taskRecordOn(line, events.path, report);
      return record ? decoder.decode(record, line.ordinal) : [];
    });
    yield { sessionId, updates };
  }
  yield { sessionId, updates: [], facts: claims([FROM_TASK_LOG], { agent: decoder.agent }) };
}

/** `.agentsession` holds `<agent id>:<session id>`; the second part may be absent, and may have colons of its own. */
function readPointer(file: FileState, report: ReadReport): Facts {
  if (file.size > MAX_POINTER_BYTES) {
    report.damage(
      file.path,
      null,
      'file-too-large',
      `a session pointer cannot have more than ${MAX_POINTER_BYTES} bytes`,
    );
    return {};
  }
  const text = attempt(file, report, () => {
    for (const lines of readLines(file.path)) for (const line of lines) if (lineText(line)) return lineText(line);
    return '';
  });
  const [agent = '', ...rest] = (text ?? '').split(':');
  const agentSessionId = wordsOf(rest.join(':'));
  const source = SOURCE_OF_AGENT.get(agent);
  const twin = source && agentSessionId && `${source}:${agentSessionId}`;
  return claims([FROM_TASK_LOG, 1], { agent: wordsOf(agent), agentSessionId, twin });
}
