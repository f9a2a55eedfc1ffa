import { AsyncIterableX } from 'ix/asynciterable/asynciterablex';
import { map } from 'ix/asynciterable/operators/map';
import { tap } from 'ix/asynciterable/operators/tap';
import type { Privacy } from './merge/admission.js';
import type { Draft, Entry, Problem, Session } from './model.js';
import { refusedFingerprint, wholeOf } from './plan.js';
import type { ArchiveWriter, Reading, Stage, Unit, UnitOutcome } from './ports.js';
import type { Redactor } from './secrets/redactor.js';
import { cap } from './stages/cap.js';
import { decode } from './stages/decode.js';
import { diff } from './stages/diff.js';
import { dropRecalled } from './stages/drop-recalled.js';
import { fold } from './stages/fold.js';
import { judgeSession } from './stages/judge.js';
import { priceSession } from './stages/price.js';
import { prune } from './stages/prune.js';
import { readAhead } from './stages/read-ahead.js';
import { redactSession } from './stages/redact.js';
import { type Stored, store } from './stages/store.js';
import { strip } from './stages/strip.js';

export interface Progress {
  readonly unitsRead: number;
  readonly unitsDue: number;
  readonly bytesRead: number;
  readonly bytesDue: number;
}

export interface LoadOptions extends Privacy {
  readonly redactor: Redactor;
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

export interface LoadTally {
  /** Whether any unit held a session. */
  sawHistory: boolean;
  ignored: number;
  readonly problems: Problem[];
  readonly unknownKinds: Map<string, number>;
  /** Sessions that wait for their store to tell their project. */
  readonly waiting: Set<string>;
}

/** The pipeline: reads these units and merges what they hold into the archive. */
export async function loadUnits(
  units: readonly Unit[],
  archive: ArchiveWriter,
  options: LoadOptions,
): Promise<LoadTally> {
  const tally: LoadTally = { sawHistory: false, ignored: 0, problems: [], unknownKinds: new Map(), waiting: new Set() };
  const folded = AsyncIterableX.as(readAhead(units)).pipe(
    operator(decode),
    tap(() => options.signal?.throwIfAborted()),
    operator(fold),
  );
  const pruned = folded.pipe(eachSession(dropRecalled<Draft>), eachSession(strip), eachSession(prune));
  const saved = pruned.pipe(
    // Before redaction, which can change a path.
    eachSession((session: Session<Draft>) => ({ ...session, facts: options.projects.survey(session.facts) })),
    eachSession((session: Session<Draft>) => redactSession(session, options.redactor)),
    eachSession(priceSession<Draft>),
    eachSession(diff),
    eachSession(cap),
    eachSession(judgeSession),
    operator(store(archive, options)),
  );
  const bytesDue = units.reduce((sum, unit) => sum + unit.size, 0);
  let [unitsRead, bytesRead] = [0, 0];
  // A unit ends after its parts, so what became of them is known in time.
  const parts: PartOutcomes = { unfinished: new Set(), refused: new Set() };

  for await (const stored of saved) {
    const { unit, report, held, waiting } = stored;
    const outcome = unitOutcomeOf(stored, parts, options.redactor);
    archive.saveUnit(outcome);
    const whole = wholeOf(unit);
    if (whole === undefined) {
      bytesRead += unit.size;
      options.onProgress?.({ unitsRead: ++unitsRead, unitsDue: units.length, bytesRead, bytesDue });
    } else if (outcome.record.fingerprint === null) parts.unfinished.add(whole);
    else if (report.refused) parts.refused.add(whole);
    for (const id of waiting) tally.waiting.add(id);
    tally.sawHistory ||= held.length > 0;
    tally.ignored += report.ignored;
    for (const problem of outcome.problems) tally.problems.push(problem);
    for (const [kind, count] of outcome.unknownKinds) {
      tally.unknownKinds.set(kind, (tally.unknownKinds.get(kind) ?? 0) + count);
    }
  }
  return tally;
}

function operator<In, Out>(stage: Stage<In, Out>): (input: AsyncIterable<In>) => AsyncIterableX<Out> {
  return (input) => AsyncIterableX.as(stage(input));
}

/** Makes a stage from a function of one session. If that throws, the session's unit is refused. */
function eachSession<In extends Entry, Out extends Entry>(transform: (session: Session<In>) => Session<Out>) {
  return map((reading: Reading<In>): Reading<Out> => {
    try {
      return { ...reading, sessions: reading.sessions.splice(0).map(transform) };
    } catch (error) {
      reading.report.refuse(reading.unit.path, error);
      return { ...reading, sessions: [] };
    }
  });
}

/** The ids of the units that have such a part. */
interface PartOutcomes {
  readonly unfinished: Set<string>;
  readonly refused: Set<string>;
}

function unitOutcomeOf({ unit, report, held, waiting }: Stored, parts: PartOutcomes, redactor: Redactor): UnitOutcome {
  const { id, source, path, name } = unit;
  const { problems } = report;
  // A damaged reading proves nothing about the sessions that it did not reach.
  const sessionIds = [...new Set(problems.length > 0 ? [...unit.sessionIds, ...held] : held)].sort();
  const read = report.opened && !parts.unfinished.has(id) && waiting.length === 0 ? unit.fingerprint : null;
  const fingerprint = read !== null && (report.refused || parts.refused.has(id)) ? refusedFingerprint(read) : read;
  return {
    record: { id, source, path, name, sessionIds, fingerprint },
    problems,
    unknownKinds: new Map([...report.unknownKinds].map(([kind, count]) => [redactor.redact(kind), count])),
  };
}
