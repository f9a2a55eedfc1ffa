import { setFlagsFromString } from 'node:v8';

const IS_OLD = Number.parseInt(process.versions.v8, 10) < 12;

/** Left to itself, V8 lets the heap grow to four times what is in use before it collects. */
const SMALL_HEAP = ['--heap-growing-percent=50'];

/**
 * A load has hundreds of lukewarm functions. Until version 12, V8 has only its costliest compiler for them, which then
 * takes a quarter of the processor's time. Less inlining halves that.
 */
const CHEAP_COMPILING = [
  '--max-inlined-bytecode-size=120',
  '--max-inlined-bytecode-size-cumulative=120',
  '--no-polymorphic-inlining',
  '--no-turbo-inline-array-builtins',
  '--no-turbo-loop-peeling',
];

/**
 * These hold for the whole process, so the library leaves them to the command. Code that loads afterwards is compiled
 * from its source, so a short run sets them only when its code is there.
 */
export function tuneForLoading(): void {
  for (const flag of IS_OLD ? [...SMALL_HEAP, ...CHEAP_COMPILING] : SMALL_HEAP) setFlagsFromString(flag);
}

/**
 * For a command that is over in a tenth of a second, once its code has loaded. V8 would start to mark the heap for a
 * collection that such a process never needs. Together these save a tenth of its time.
 */
export function tuneForOneAnswer(): void {
  if (!IS_OLD) return;
  for (const flag of ['--no-incremental-marking', ...CHEAP_COMPILING]) setFlagsFromString(flag);
}

/** The viewer's first dozens of answers are mostly lukewarm code too, and its queries need the other cores. */
export function tuneForServing(): void {
  for (const flag of IS_OLD ? CHEAP_COMPILING : []) setFlagsFromString(flag);
}
