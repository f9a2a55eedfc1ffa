// Prepares the units that it is sent, and answers for each in turn.
import { on } from 'node:events';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { planRun } from '../../../pipeline/plan.js';
import type { Unit } from '../../../pipeline/ports.js';
import { prepare } from '../../../pipeline/prepare.js';
import { createRedactor } from '../../../pipeline/secrets/redactor.js';
import { discover, type Root } from '../../settings/roots.js';
import { packReading } from './packing.js';

export interface ThreadSetup {
  readonly roots: readonly Root[];
  /** The person's own patterns of redaction. */
  readonly redact: readonly string[];
}

export type UnitOrder = Pick<Unit, 'id' | 'source' | 'path' | 'fingerprint'>;

/** Null leaves the unit to the main thread. */
export type Answer = Uint8Array | null;

async function serve(port: MessagePort, { roots, redact }: ThreadSetup): Promise<void> {
  const orders: AsyncIterable<UnitOrder[]> = on(port, 'message');
  // A unit's `read` is a function, which cannot be sent.
  const { due } = planRun(await discover(roots), [], true);
  const listed = new Map(due.map((unit) => [`${unit.source} ${unit.path}`, unit]));

  // The stages ask for a unit only when the one before has left them, so these answers keep their order too.
  async function* units(): AsyncIterable<Unit> {
    for await (const [order] of orders) {
      const unit = order && listed.get(`${order.source} ${order.path}`);
      if (order && unit?.fingerprint === order.fingerprint) yield { ...unit, id: order.id };
      else port.postMessage(null satisfies Answer);
    }
  }

  for await (const reading of prepare(createRedactor(redact))(units())) {
    // The limits follow from the heap, and this one differs a little, so only the main thread may refuse a unit.
    const bytes = reading.report.refused ? null : packReading(reading);
    port.postMessage(bytes satisfies Answer, bytes ? [bytes.buffer] : []);
  }
}

// The main thread waits until this one answers or ends, and a program can turn off that a rejection ends it.
if (parentPort) void serve(parentPort, workerData).finally(() => parentPort?.close());
