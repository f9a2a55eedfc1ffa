import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type FileState, fileState } from '../io/files.js';
import type { FollowedLog, LiveSessions } from '../live.js';
import { configFolder } from '../system-folders.js';
import { junieHome } from './home.js';
import { latestSteps } from './log-tail.js';

export const followedSessions: LiveSessions<FollowedLog> = {
  source: 'junie',
  defaultRoots: (env) => [
    join(junieHome(env), 'sessions'),
    ...[join(configFolder(env), 'JetBrains', 'Air', '.junie', 'sessions')].filter(existsSync),
  ],
  async projectOf(roots, id) {
    const { projectInIndex } = await import('./session-index.js');
    for (const store of storesIn(roots)) {
      const project = projectInIndex(store, id);
      if (project) return project;
    }
    return null;
  },
  logsOf: (roots, id) =>
    storesIn(roots)
      .map((store) => fileState(join(store, id, 'events.jsonl')))
      .filter(({ size }) => size > 0)
      .map(liveLog),
};

/** A root is the `sessions` folder or the one above it. */
function storesIn(roots: readonly string[]): string[] {
  return roots.flatMap((root) => [root, join(root, 'sessions')]);
}

function liveLog({ path, modifiedAt }: FileState): FollowedLog {
  return {
    writtenAt: modifiedAt,
    latest: (watch) => latestSteps(path, watch),
    path,
  };
}
