import { setFlagsFromString } from 'node:v8';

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
 * from its source, which costs a short run more than they save.
 */
export function tuneForLoading(): void {
  const isOld = Number.parseInt(process.versions.v8, 10) < 12;
  for (const flag of isOld ? [...SMALL_HEAP, ...CHEAP_COMPILING] : SMALL_HEAP) setFlagsFromString(flag);
}
