import { setImmediate } from 'node:timers/promises';
import { systemCode } from '../errors.js';
import type { Batch, Unit } from '../ports.js';
import { ReadReport } from '../read-report.js';

/** A batch of a unit, or without one, its end. */
export interface Decoded {
  readonly unit: Unit;
  readonly report: ReadReport;
  readonly batch?: Batch;
}

const BREATH_MS = 20;
let breathed = 0;

/**
 * Reads each unit in turn, its parts first. No unit stops the others: one that the system fails to read keeps what it
 * gave, and one that throws anything else is refused.
 */
export async function* decode(units: AsyncIterable<Unit>): AsyncIterable<Decoded> {
  for await (const unit of units) {
    const report = new ReadReport();
    try {
      for await (const batch of unit.read(report)) {
        yield { unit, report, batch };
        if (report.refused) break;
        report.checkHeap();
        if (performance.now() - breathed < BREATH_MS) continue;
        // Readers are synchronous, so signals and timers get their turn only here.
        await setImmediate();
        breathed = performance.now();
      }
      if (unit.parts) yield* decode(unit.parts(report));
    } catch (error) {
      if (systemCode(error) === undefined) report.refuse(unit.path, error);
      else report.unreadable(unit.path, error);
    }
    yield { unit, report };
  }
}
