// A process that runs out of heap dies without a word, so what could fill the heap is refused before it does.
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { Session } from './model.js';

export const HEAP_BYTES = getHeapStatistics().heap_size_limit;

/** Of one unit, and of one session. A character can take two bytes, and is held as read, as redacted and as archived. */
export const MAX_WEIGHT = Math.floor(HEAP_BYTES / 10);
/** An entry weighs this much more than its characters, for the objects that each stage makes of it. */
export const ENTRY_WEIGHT = 1000;
/** An entry's size is counted before its fields are capped. Afterwards, at most this much of it weighs. */
export const MAX_CAPPED_SIZE = 2 ** 20;

/** Input that passes a limit on memory. The message is ours, and reads on from a file's name. */
export class TooLargeError extends Error {
  override readonly name: string = 'TooLargeError';
}

export function tooHeavy(subject: 'it' | 'its session'): TooLargeError {
  return new TooLargeError(
    `${subject} holds more than the limit of ${Math.floor(MAX_WEIGHT / 1e6)} million characters`,
  );
}

/** Of a session whose fields are capped. */
export function weightOf({ entries }: Session): number {
  return entries.reduce((sum, { revision }) => sum + ENTRY_WEIGHT + Math.min(revision.size, MAX_CAPPED_SIZE), 0);
}

/**
 * Bounds what cannot be weighed, such as all that a reader keeps until its log ends. Call the function that it returns
 * between pieces of work: it throws once they have filled half of the heap.
 */
export function watchHeap(): () => void {
  const step = HEAP_BYTES / 10;
  let least = Number.POSITIVE_INFINITY;
  let next = HEAP_BYTES / 2 + step;
  return () => {
    const used = getHeapStatistics().used_heap_size;
    least = Math.min(least, used);
    if (used < next) return;
    const live = liveBytes();
    least = Math.min(least, live);
    // What was there before, such as the data of a program that uses the library, is not the input's doing.
    if (live > HEAP_BYTES / 2 && live > least + step)
      throw new TooLargeError('reading it takes more than half of the heap');
    next = Math.max(next, live + step);
  };
}

/** Only a collection tells what is garbage. */
function liveBytes(): number {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc()');
  return getHeapStatistics().used_heap_size;
}
