import { close, openSync, read } from 'node:fs';
import type { Unit } from '../ports.js';

const UNITS_AHEAD = 8;
/** Past this, the system reads ahead by itself. */
const FRONT_BYTES = 4 * 2 ** 20;

/** Nobody looks at what is read into it. A new one for each run would set off a full garbage collection. */
let scratch: Buffer | undefined;

/**
 * Passes units on, while the files of the next few are drawn into the system's cache. History is seldom cached, and
 * the readers are synchronous, so they would otherwise spend a fifth of a first run waiting for the disk.
 */
export async function* readAhead(units: readonly Unit[]): AsyncIterable<Unit> {
  let next = 1;
  let blocksRead = process.resourceUsage().fsRead;
  for (const [at, unit] of units.entries()) {
    const before = blocksRead;
    blocksRead = process.resourceUsage().fsRead;
    // To read a cached file twice is only a cost.
    const last = blocksRead > before ? at + UNITS_AHEAD : at;
    for (next = Math.max(next, at + 1); next <= last; next++) {
      const { file, size = 0 } = units[next] ?? {};
      if (file !== undefined && size > 0) touch(file);
    }
    yield unit;
  }
}

function touch(path: string): void {
  scratch ??= Buffer.allocUnsafeSlow(FRONT_BYTES);
  try {
    const file = openSync(path, 'r');
    read(file, scratch, 0, scratch.length, 0, () => close(file, () => {}));
  } catch {
    // The unit's own reading reports why.
  }
}
