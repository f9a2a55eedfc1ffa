import { AsyncIterableX } from 'ix/asynciterable/asynciterablex';
import type { Privacy } from './merge/admission.js';
import type { Entry, Problem, Session } from './model.js';
import { eachSession, operator } from './operators.js';
import { refusedFingerprint, wholeOf } from './plan.js';
import type { ArchiveWriter, Unit, UnitOutcome, UnitThreads } from './ports.js';
import { prepare } from './prepare.js';
import type { Redactor } from './secrets/redactor.js';
import { capFacts } from './stages/cap.js';
import { priceSession } from './stages/price.js';
import { readAhead } from './stages/read-ahead.js';
import { redactFacts } from './stages/redact.js';
import { share } from './stages/share.js';
import { type Stored, store } from './stages/store.js';

export interface Progress {
  readonly unitsRead: number;
  readonly unitsDue: number;
  readonly bytesRead: number;
  readonly bytesDue: number;
}

export interface LoadOptions extends Privacy {
  readonly redactor: Redactor;
  readonly threads?: UnitThreads | undefined;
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
  const { redactor, projects, threads, signal } = options;
  const here = prepare(redactor, signal);
  const saved = AsyncIterableX.as(readAhead(units)).pipe(
    operator(threads ? share(threads, here, signal) : here),
    // Before redaction, which can change a path.
    eachSession((session: Session) => ({ ...session, facts: projects.survey(session.facts) })),
    eachSession((session: Session) => redactFacts(session, redactor)),
    eachSession(capFacts),
    eachSession(priceSession<Entry>),
    operator(store(archive, options)),
  );
  const bytesDue = units.reduce((sum, unit) => sum + unit.size, 0);
  let [unitsRead, bytesRead] = [0, 0];
  // A unit ends after its parts, so what became of them is known in time.
  const parts: PartOutcomes = { unfinished: new Set(), refused: new Set() };

  for await (const stored of saved) {
    const { unit, report, held, waiting } = stored;
    const outcome = unitOutcomeOf(stored, parts, redactor);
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
