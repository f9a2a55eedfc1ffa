import type { Entry, Session } from '../model.js';
import { estimateCost } from '../prices.js';

/** Estimates the cost of each model call that logged none. An estimate under other rules or prices is replaced. */
export function priceSession<Row extends Entry>(session: Session<Row>): Session<Row> {
  const entries = session.entries.map((entry) => {
    const { usage, time } = entry;
    if (!usage || usage.costUsd !== null) return entry;
    return { ...entry, usage: { ...usage, estimatedCostUsd: estimateCost(usage, time) } };
  });
  return { ...session, entries };
}
