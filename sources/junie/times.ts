import { numberOf, timeOf } from '../io/fields.js';

const STAMP = /^(?:session|prompt|task)-(\d\d)(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)(?:-.*)?$/;
/** As milliseconds these are in the 1970s, and as seconds from 2001 on. */
const SECONDS = { least: 1e9, most: 1e11 };
/** Time zones differ by multiples of a quarter of an hour, and by 26 hours at most. */
const ZONE_STEP = 15 * 60_000;
const MOST_ZONE_SHIFT = 104 * ZONE_STEP;

/** A time in milliseconds, also from a field that holds seconds. */
export function loggedTime(value: unknown): number | null {
  const time = numberOf(value) ?? 0;
  return timeOf(time >= SECONDS.least && time < SECONDS.most ? time * 1000 : time);
}

/** The time in an id such as `session-YYMMDD-HHMMSS-xxxx`, taken to be in this machine's zone. */
export function timeInName(name: string): number | null {
  return STAMP.test(name) ? timeOf(Date.parse(name.replace(STAMP, '20$1-$2-$3T$4:$5:$6'))) : null;
}

/** Dates the records of one log. Those of an old log have no time, and follow the id of their prompt or task. */
export class LogClock {
  readonly #zoneShift: number = 0;
  #turn: { readonly time: number; readonly ordinal: number } | null = null;

  /** The time in the folder's name and the one in the index tell the zone of the machine that wrote both. */
  constructor(named: number | null = null, createdAt: number | null = null) {
    if (named === null || createdAt === null || Math.abs(createdAt - named) > MOST_ZONE_SHIFT) return;
    this.#zoneShift = Math.round((createdAt - named) / ZONE_STEP) * ZONE_STEP;
  }

  /** @param turnId The id of the prompt or task that the record starts. */
  timeOf(timestampMs: unknown, turnId: string | null, ordinal: number): number | null {
    const logged = loggedTime(timestampMs);
    if (logged !== null) {
      this.#turn = null;
      return logged;
    }
    const soFar = this.#turn && this.#turn.time + ordinal - this.#turn.ordinal;
    const named = turnId === null ? null : timeInName(turnId);
    if (named === null) return soFar;
    this.#turn = { time: Math.max(named + this.#zoneShift, soFar ?? 0), ordinal };
    return this.#turn.time;
  }
}
