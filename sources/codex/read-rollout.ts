import type { Facts } from '../../pipeline/model.js';
import type { Batch } from '../../pipeline/ports.js';
import { withFolders } from '../../pipeline/projects/folders.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { claims } from '../decoders/claim.js';
import { RolloutDecoder } from './decoder.js';
import { type Rollout, readRecords } from './records.js';
import { type Thread, threadOf } from './thread.js';
import type { Threads } from './threads.js';
import { Turns } from './turns.js';

export { Threads } from './threads.js';

// How far each file is trusted for a session's facts. The higher rank wins.
const FROM_SUBAGENT = 0;
const FROM_LATER_LINES = 1;
const FROM_REVERT = 2;
const FROM_FIRST_LINE = 3;
const FROM_INDEX = 4;

/** Reads one file. A sub-agent's file, and the one that follows a revert, add to the session of their root thread. */
export function* readRollout(
  rollout: Rollout,
  title: string | undefined,
  threads: Threads,
  report: ReadReport,
): Iterable<Batch> {
  let reading: { sessionId: string; thread: Thread; turns: Turns; decoder: RolloutDecoder } | undefined;
  for (const records of readRecords(rollout, report)) {
    if (!reading) {
      const thread = threads.placed(threadOf(rollout, records[0]), rollout);
      const turns = new Turns(thread, rollout.revertId, threads);
      const sessionId = `codex:${threads.rootOf(thread)}`;
      reading = { sessionId, thread, turns, decoder: new RolloutDecoder(thread, turns, report) };
      yield { sessionId, updates: [], facts: factsOf(thread, rollout, title, threads.originalOf(thread.id)) };
    }
    const { sessionId, thread, turns, decoder } = reading;
    const updates = records.flatMap((record) => decoder.decode(record));
    const repeats = turns.takeLeftOut();
    yield { sessionId, updates, repeats, facts: claims([FROM_LATER_LINES], decoder.facts) };
    // An archive may hold a reviewer as a session of its own, which nobody would think to forget.
    if (thread.role === 'reviewer' && thread.startedBy !== null)
      yield { sessionId: `codex:${thread.id}`, updates: [], repeats: [...repeats, ...updates.map(({ step }) => step)] };
  }
  if (reading) yield { sessionId: reading.sessionId, updates: [], facts: withFolders({}, reading.decoder.folders) };
}

function factsOf(
  thread: Thread,
  { revertId }: Rollout,
  title: string | undefined,
  original: string | undefined,
): Facts {
  const { cwd, branch, createdAt, forkedFrom, startedBy } = thread;
  const place = { projectDir: cwd, gitBranch: branch };
  if (startedBy !== null) return claims([FROM_SUBAGENT], place);
  return {
    ...claims([revertId === null ? FROM_FIRST_LINE : FROM_REVERT], {
      ...place,
      createdAt,
      startedAt: createdAt,
      forkedFrom: forkedFrom ? `codex:${forkedFrom}` : original,
    }),
    ...claims([FROM_INDEX], { title }),
  };
}
