import { setFlagsFromString } from 'node:v8';

/**
 * Moves two of V8's thresholds. They hold for the whole process, so the library leaves them to the command. Code that
 * loads afterwards cannot use its bytecode.
 *
 * Do not set the compiler's own flags in this way: one that changes while a function is being compiled crashes V8.
 */
export function tuneForLoading(): void {
  // Left to itself, V8 lets the heap grow to four times what is in use before it collects.
  setFlagsFromString('--heap-growing-percent=50');
  // How much a function runs before it is optimised. Node 20 has only its costliest compiler for the hundreds of
  // lukewarm ones in a load. Later versions have a quick one, and not this flag.
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=500000');
}
