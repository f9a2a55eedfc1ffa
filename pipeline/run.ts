import { AsyncIterableX } from 'ix/asynciterable/asynciterablex';
import { map } from 'ix/asynciterable/operators/map';
import { tap } from 'ix/asynciterable/operators/tap';
import type { Privacy } from './merge/admission.js';
import { dedup } from './merge/dedup.js';
import type { Draft, Entry, Problem, Session } from './model.js';
import { wholeOf } from './plan.js';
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
  const merged = pruned.pipe(
    // Before redaction, which can change a path.
    eachSession((session: Session<Draft>) => ({ ...session, facts: options.projects.survey(session.facts) })),
    eachSession((session: Session<Draft>) => redactSession(session, options.redactor)),
    eachSession(priceSession<Draft>),
    eachSession(diff),
    eachSession(cap),
    eachSession(judgeSession),
    operator(dedup(archive, options)),
  );
  const bytesDue = units.reduce((sum, unit) => sum + unit.size, 0);
  let [unitsRead, bytesRead] = [0, 0];
  // Units with a part that must be read again. A unit ends after its parts, so this is known in time.
  const unfinished = new Set<string>();

  for await (const { readings, changes, waiting } of merged) {
    await archive.save(changes);
    for (const id of waiting) tally.waiting.add(id);
    for (const reading of readings) {
      const outcome = unitOutcomeOf(reading, waiting, unfinished, options.redactor);
      archive.saveUnit(outcome);
      const whole = wholeOf(reading.unit);
      if (whole === undefined) {
        bytesRead += reading.unit.size;
        options.onProgress?.({ unitsRead: ++unitsRead, unitsDue: units.length, bytesRead, bytesDue });
      } else if (outcome.record.fingerprint === null) unfinished.add(whole);
      tally.sawHistory ||= reading.sessions.some((session) => session.entries.length > 0);
      tally.ignored += reading.report.ignored;
      tally.problems.push(...outcome.problems);
      for (const [kind, count] of outcome.unknownKinds) {
        tally.unknownKinds.set(kind, (tally.unknownKinds.get(kind) ?? 0) + count);
      }
    }
  }
  return tally;
}

function operator<In, Out>(stage: Stage<In, Out>): (input: AsyncIterable<In>) => AsyncIterableX<Out> {
  return (input) => AsyncIterableX.as(stage(input));
}

/** Makes a stage from a function of one session. */
function eachSession<In extends Entry, Out extends Entry>(transform: (session: Session<In>) => Session<Out>) {
  return map((reading: Reading<In>): Reading<Out> => ({ ...reading, sessions: reading.sessions.map(transform) }));
}

function unitOutcomeOf(
  { unit, sessions, report }: Reading<Entry>,
  waiting: ReadonlySet<string>,
  unfinished: ReadonlySet<string>,
  redactor: Redactor,
): UnitOutcome {
  const { id, source, path, name } = unit;
  const { problems } = report;
  const held = sessions.filter((session) => session.entries.length > 0).map((session) => session.id);
  // A damaged reading proves nothing about the sessions that it did not reach.
  const sessionIds = [...new Set(problems.length > 0 ? [...unit.sessionIds, ...held] : held)].sort();
  const done = report.opened && !unfinished.has(id) && !sessions.some(({ id }) => waiting.has(id));
  return {
    record: { id, source, path, name, sessionIds, fingerprint: done ? unit.fingerprint : null },
    problems,
    unknownKinds: new Map([...report.unknownKinds].map(([kind, count]) => [redactor.redact(kind), count])),
  };
}
