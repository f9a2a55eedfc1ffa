import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { hashOf } from '../../pipeline/hash.js';
import type { LiveLog } from '../../sources/live.js';
import { makeStateFolder, stateFile } from './folder.js';

const POLL_MS = 1000;
/** A new session has no log until its first prompt has passed the hook. */
const APPEAR_MS = 10_000;
const QUIET_MS = 10 * 60_000;

export interface Turn {
  readonly session: string;
  /** When its prompt was given, in epoch milliseconds. */
  readonly at: number;
  logs(): readonly LiveLog[];
}

/**
 * Stands in for a hook at the end of a turn. It returns when the log shows the end, is gone or has long been quiet,
 * when the archive is gone, or when a later prompt of the session has taken over the watch.
 */
export async function awaitTurnEnd(archive: string, turn: Turn, signal: AbortSignal): Promise<void> {
  makeStateFolder(archive);
  const claim = stateFile(archive, `turn-${hashOf(turn.session)}`);
  const token = String(process.pid);
  writeFileSync(claim, token, { mode: 0o600 });
  const isOurs = (): boolean => {
    try {
      return readFileSync(claim, 'utf8') === token;
    } catch {
      // A later watch has come and gone.
      return false;
    }
  };
  try {
    for (let seen: number | undefined, checked: number | undefined; existsSync(archive) && isOurs(); ) {
      const [log] = turn.logs().toSorted((a, b) => b.writtenAt - a.writtenAt);
      if (!log && (seen !== undefined || Date.now() - turn.at > APPEAR_MS)) return;
      if (log && Date.now() - Math.max(log.writtenAt, turn.at) > QUIET_MS) return;
      // Only a log that has paused is read, and only once. One that is older than the prompt ends with the turn before.
      if (log && log.writtenAt === seen && seen !== checked && seen >= turn.at) {
        if (log.hasTurnEnded()) return;
        checked = seen;
      }
      seen = log?.writtenAt;
      await sleep(POLL_MS, undefined, { signal });
    }
  } finally {
    if (isOurs()) rmSync(claim, { force: true });
  }
}
