import type { Entry, Session } from '../model.js';
import type { Reading, Stage } from '../ports.js';

/** Makes a stage from a function of one session. */
export function eachSession<In extends Entry, Out extends Entry>(
  transform: (session: Session<In>) => Session<Out>,
): Stage<Reading<In>, Reading<Out>> {
  return async function* (readings) {
    for await (const reading of readings) yield { ...reading, sessions: reading.sessions.map(transform) };
  };
}
