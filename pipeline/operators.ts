import { AsyncIterableX } from 'ix/asynciterable/asynciterablex';
import { map } from 'ix/asynciterable/operators/map';
import type { Entry, Session } from './model.js';
import type { Reading, Stage } from './ports.js';

export function operator<In, Out>(stage: Stage<In, Out>): (input: AsyncIterable<In>) => AsyncIterableX<Out> {
  return (input) => AsyncIterableX.as(stage(input));
}

/** Makes a stage from a function of one session. If that throws, the session's unit is refused. */
export function eachSession<In extends Entry, Out extends Entry>(transform: (session: Session<In>) => Session<Out>) {
  return map((reading: Reading<In>): Reading<Out> => {
    try {
      return { ...reading, sessions: reading.sessions.splice(0).map(transform) };
    } catch (error) {
      reading.report.refuse(reading.unit.path, error);
      return { ...reading, sessions: [] };
    }
  });
}
