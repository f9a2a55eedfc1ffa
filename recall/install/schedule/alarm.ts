import { existsSync, statSync } from 'node:fs';
import { checkedStamp, STALE_MS } from '../../../library/archive/staleness.js';
import { UserError } from '../../../pipeline/errors.js';
import type { Environment } from '../../../sources/source.js';
import { lostPrograms } from '../launcher.js';
import { readRecord, recordPath, startStamp } from './record.js';

const PARTS = { node: 'its Node', bin: 'its copy of deja-etl', config: 'its config file' } as const;

/**
 * A line for someone who is at another command, if the nightly job cannot start or has stopped.
 * It asks no scheduler, and so costs next to nothing.
 */
export function jobAlarm(env: Environment): string | undefined {
  try {
    const launch = readRecord(env)?.job.launch;
    if (!launch) return undefined;
    const [lost] = lostPrograms(launch);
    const gone = lost ?? (launch.config === undefined || existsSync(launch.config) ? undefined : 'config');
    if (!gone && !hasStopped(launch.archive, env)) return undefined;
    const problem = gone ? `cannot start: ${PARTS[gone]} is gone` : 'has stopped';
    return `The nightly run ${problem}. Agents delete old logs, so mend it soon: \`deja-etl doctor\` says how.`;
  } catch (error) {
    // A damaged record stops no job, and `doctor` tells of it.
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

function hasStopped(archive: string, env: Environment): boolean {
  return isLongUnstarted(env) || (isOld(recordPath(env)) && isOld(checkedStamp(archive)));
}

/** Known only of a job that stamps its starts. A run by hand does not hide it. */
export function isLongUnstarted(env: Environment): boolean {
  return isOld(startStamp(env));
}

function isOld(path: string): boolean {
  return existsSync(path) && Date.now() - statSync(path).mtimeMs > STALE_MS;
}
