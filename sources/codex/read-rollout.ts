import type { Facts } from '../../pipeline/model.js';
import type { Batch } from '../../pipeline/ports.js';
import type { ReadReport } from '../../pipeline/read-report.js';
import { claims } from '../decoders/claim.js';
import { RolloutDecoder } from './decoder.js';
import { type Rollout, readRecords } from './records.js';
import { rootOf, type Thread, type Threads, threadOf, turnIdsIn } from './thread.js';
import { Turns } from './turns.js';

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
  let reading: { sessionId: string; decoder: RolloutDecoder } | undefined;
  for (const records of readRecords(rollout, report)) {
    if (!reading) {
      const thread = threadOf(rollout, records[0]);
      const turns = new Turns(thread, rollout.revertId, (id) => turnIdsIn(threads.get(id) ?? []));
      reading = { sessionId: `codex:${rootOf(thread, threads)}`, decoder: new RolloutDecoder(thread, turns, report) };
      yield { sessionId: reading.sessionId, updates: [], facts: factsOf(thread, rollout, title) };
    }
    const { sessionId, decoder } = reading;
    const updates = records.flatMap((record) => decoder.decode(record));
    yield { sessionId, updates, facts: claims([FROM_LATER_LINES], decoder.facts) };
  }
}

function factsOf(thread: Thread, { revertId }: Rollout, title: string | undefined): Facts {
  const { cwd, branch, createdAt, forkedFrom, startedBy } = thread;
  const place = { projectDir: cwd, gitBranch: branch };
  if (startedBy !== null) return claims([FROM_SUBAGENT], place);
  return {
    ...claims([revertId === null ? FROM_FIRST_LINE : FROM_REVERT], {
      ...place,
      createdAt,
      startedAt: createdAt,
      forkedFrom: forkedFrom && `codex:${forkedFrom}`,
    }),
    ...claims([FROM_INDEX], { title }),
  };
}
