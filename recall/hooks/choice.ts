import { isAbsolute } from '../../pipeline/paths/logged-paths.js';
import type { HookEvent } from '../../sources/hook-events.js';
import { seemsFailed } from './failure.js';
import {
  commandLookup,
  digestLookup,
  fileLookup,
  fixLookup,
  type Listener,
  type Lookup,
  promptLookup,
} from './lookups.js';
import { DIGEST } from './stamps.js';

/** A patch can name hundreds. */
const MOST_FILES = 3;

/** What to look up for an event, which is mostly nothing. `cwd` is where a relative path starts. */
export function lookupsFor(event: HookEvent, listener: Listener, cwd = listener.folder): Lookup[] {
  return candidates(event, listener, cwd).filter((lookup) => lookup !== null);
}

function candidates(event: HookEvent, listener: Listener, cwd: string): (Lookup | null)[] {
  const digest = (): Lookup | null => (listener.memory.has(DIGEST) ? null : digestLookup([DIGEST]));
  switch (event.type) {
    case 'start':
      return [digest()];
    case 'prompt':
      return [event.opens ? digest() : null, promptLookup(event, listener)];
    case 'command':
      return [commandLookup(event.command, listener)];
    case 'files':
      return event.paths
        .slice(0, MOST_FILES)
        .map((path) => fileLookup(isAbsolute(path) ? path : `${cwd}/${path}`, listener));
    case 'ran':
      return seemsFailed(event.command) ? [fixLookup(event.command, listener)] : [];
    default:
      return [];
  }
}
