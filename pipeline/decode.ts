import { Findings } from './findings.js';
import type { Batch, Unit } from './ports.js';

export type Decoded =
  | { readonly type: 'batch'; readonly batch: Batch }
  | { readonly type: 'end'; readonly unit: Unit; readonly findings: Findings };

/** Reads each unit in turn. A file that fails half-way keeps what it gave, and does not stop the others. */
export async function* decode(units: AsyncIterable<Unit>): AsyncIterable<Decoded> {
  for await (const unit of units) {
    const findings = new Findings();
    try {
      for await (const batch of unit.read(findings)) yield { type: 'batch', batch };
    } catch (error) {
      findings.unreadable(unit.path, error);
    }
    yield { type: 'end', unit, findings };
  }
}
