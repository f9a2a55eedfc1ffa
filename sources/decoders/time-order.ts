import type { Update } from '../../pipeline/model.js';

/**
 * Weaves the updates of a session's logs, such as its own and its sub-agents', into one list by time.
 * Each log keeps its own order, even where its clock went back, and the earlier log wins a tie.
 */
export function inTimeOrder(logs: readonly (readonly Update[])[]): readonly Update[] {
  if (logs.length <= 1) return logs[0] ?? [];
  const timed = logs.flatMap((log) => {
    let latest = 0;
    return log.map((update) => {
      latest = Math.max(latest, update.time ?? 0);
      return { update, time: latest };
    });
  });
  return timed.sort((a, b) => a.time - b.time).map(({ update }) => update);
}
