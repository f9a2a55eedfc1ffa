import { AsyncIterableX } from 'ix/asynciterable/asynciterablex';
import type { Entry } from '../model.js';
import type { Reading, Stage, Unit, UnitThreads } from '../ports.js';

// How far each thread may be ahead of the archive. What it makes of these bytes is about a tenth of them.
const BYTES_AHEAD = 32 * 2 ** 20;
const MOST_UNITS_AHEAD = 128;
/** So that a thread has its next unit while the last one is stored. */
const FEWEST_UNITS_AHEAD = 2;

/** Has other threads prepare the units, and `here` those that they leave. The readings keep the order of the units. */
export function share(
  threads: UnitThreads,
  here: Stage<Unit, Reading<Entry>>,
  signal?: AbortSignal,
): Stage<Unit, Reading<Entry>> {
  return async function* (units) {
    const begun: { readonly unit: Unit; readonly result: ReturnType<UnitThreads['begin']> }[] = [];
    let bytes = 0;
    const isFarAhead = (): boolean =>
      begun.length > threads.count * (bytes > threads.count * BYTES_AHEAD ? FEWEST_UNITS_AHEAD : MOST_UNITS_AHEAD);
    async function* takeWhile(goesOn: () => boolean): AsyncIterable<Reading<Entry>> {
      for (let next = begun[0]; next && goesOn(); next = begun[0]) {
        begun.shift();
        bytes -= next.unit.size;
        const reading = await unlessAborted(next.result(), signal);
        yield* reading ? [reading] : here(AsyncIterableX.as([next.unit]));
      }
    }
    for await (const unit of units) {
      begun.push({ unit, result: threads.begin(unit) });
      bytes += unit.size;
      yield* takeWhile(isFarAhead);
    }
    yield* takeWhile(() => true);
  };
}

/** A thread can take seconds over one unit, and Ctrl-C must not wait for that. */
function unlessAborted<Result>(result: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal?.reason);
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    result.then(resolve, reject).finally(() => signal?.removeEventListener('abort', stop));
  });
}
