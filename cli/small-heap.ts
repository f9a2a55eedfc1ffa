import { setFlagsFromString } from 'node:v8';

/**
 * Left to itself, V8 lets the heap grow to four times what is in use before it collects. This holds for the whole
 * process, so the library leaves it to the command. Code that loads afterwards cannot use its bytecode.
 *
 * Do not set the compiler's flags in this way: one that changes while a function is being compiled crashes V8.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=50');
}
