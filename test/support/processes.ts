import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** The processes of a group that still run. One that has ended, and that nobody has reaped, does not count. Linux only. */
export function runningIn(group: number): number[] {
  if (!existsSync('/proc/self/stat')) return [];
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => {
      const [state, , pgid] = statusOf(pid);
      return Number(pgid) === group && state !== 'Z';
    });
}

export async function groupEnded(group: number): Promise<void> {
  while (runningIn(group).length > 0) await sleep(10);
}

function statusOf(pid: number): string[] {
  try {
    const line = readFileSync(`/proc/${pid}/stat`, 'utf8');
    return line.slice(line.lastIndexOf(')') + 2).split(' ');
  } catch {
    return [];
  }
}
