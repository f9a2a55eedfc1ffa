import type { Entry, Session } from '../model.js';
import { estimateCost } from '../prices.js';

/** Estimates the cost of each model call that logged none. A model that has left the price list keeps its estimate. */
export function priceSession<Row extends Entry>(session: Session<Row>): Session<Row> {
  const entries = session.entries.map((entry) => {
    const { usage, time } = entry;
    if (!usage || usage.costUsd !== null) return entry;
    const estimatedCostUsd = estimateCost(usage, time) ?? usage.estimatedCostUsd ?? null;
    return { ...entry, usage: { ...usage, estimatedCostUsd } };
  });
  return { ...session, entries };
}
