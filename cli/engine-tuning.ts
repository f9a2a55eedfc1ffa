import { setFlagsFromString } from 'node:v8';

/**
 * These hold for the whole process, so the library leaves them to the command. Code that loads afterwards cannot use
 * its bytecode.
 *
 * V8 reads each once for a decision. A flag that it reads all through a job, as it does the compiler's, crashes it if it
 * changes meanwhile.
 */
export function tuneForLoading(): void {
  // Left to itself, V8 lets the heap grow to four times what is in use before it collects.
  setFlagsFromString('--heap-growing-percent=50');
  // The cores are busy, and a young collection is over before its helpers have one.
  setFlagsFromString('--no-parallel-scavenge');
  // How much a function runs before it is optimised: a load has hundreds of lukewarm ones, which cost more to compile
  // than they gain. Later versions of Node lack this flag.
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=500000');
}
