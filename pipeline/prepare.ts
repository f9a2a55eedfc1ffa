import { AsyncIterableX } from 'ix/asynciterable/asynciterablex';
import { tap } from 'ix/asynciterable/operators/tap';
import type { Draft, Entry, Session } from './model.js';
import { eachSession, operator } from './operators.js';
import type { Reading, Stage, Unit } from './ports.js';
import type { Redactor } from './secrets/redactor.js';
import { capEntries } from './stages/cap.js';
import { decode } from './stages/decode.js';
import { diff } from './stages/diff.js';
import { dropRecalled } from './stages/drop-recalled.js';
import { fold } from './stages/fold.js';
import { judgeSession } from './stages/judge.js';
import { prune } from './stages/prune.js';
import { redactEntries } from './stages/redact.js';
import { strip } from './stages/strip.js';

/** The stages that need nothing but the unit, and so can run on any thread. A session's facts pass as they were read. */
export function prepare(redactor: Redactor, signal?: AbortSignal): Stage<Unit, Reading<Entry>> {
  return (units) =>
    AsyncIterableX.as(units).pipe(
      operator(decode),
      tap(() => signal?.throwIfAborted()),
      operator(fold),
      eachSession(dropRecalled<Draft>),
      eachSession(strip),
      eachSession(prune),
      eachSession((session: Session<Draft>) => redactEntries(session, redactor)),
      eachSession(diff),
      eachSession(capEntries),
      eachSession(judgeSession),
    );
}
