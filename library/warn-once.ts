import { safeText } from '../pipeline/text/safe-text.js';

const told = new Set<string>();

/** A line on stderr, for a server that would otherwise repeat it at each request. */
export function warnOnce(sentence: string): void {
  if (!told.has(sentence)) process.stderr.write(`${safeText(sentence)}\n`);
  told.add(sentence);
}
