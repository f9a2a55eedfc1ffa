import { setImmediate } from 'node:timers/promises';
import type { Batch, Unit } from '../ports.js';
import { ReadReport } from '../read-report.js';

export type Decoded =
  | { readonly type: 'batch'; readonly batch: Batch }
  | { readonly type: 'end'; readonly unit: Unit; readonly report: ReadReport };

const BREATH_MS = 20;

/** Reads each unit in turn, its parts first. A file that fails half-way keeps what it gave, and does not stop the others. */
export async function* decode(units: AsyncIterable<Unit>): AsyncIterable<Decoded> {
  let breathed = performance.now();
  for await (const unit of units) {
    const report = new ReadReport();
    try {
      for await (const batch of unit.read(report)) {
        yield { type: 'batch', batch };
        if (performance.now() - breathed < BREATH_MS) continue;
        // Readers are synchronous, so signals and timers get their turn only here.
        await setImmediate();
        breathed = performance.now();
      }
      if (unit.parts) yield* decode(unit.parts(report));
    } catch (error) {
      report.unreadable(unit.path, error);
    }
    yield { type: 'end', unit, report };
  }
}
