import type { Caller } from '../../sources/hook-events.js';
import type { Lookup } from './lookups.js';
import type { SessionMemory } from './stamps.js';

/** One call of a hook, once it is known who listens and what is to be looked up. */
export interface Occasion {
  readonly source: string;
  /** The payload may be from any agent, so no source's session of this id is recalled. */
  readonly anySource?: boolean;
  /** The event or the command, as `recalled` names it. */
  readonly hook: string;
  readonly caller: Caller;
  /** Where the session runs, which may be a worktree of its project. */
  readonly folder: string;
  readonly memory: SessionMemory;
  readonly lookups: readonly Lookup[];
  /** Set when the session's state is due. */
  readonly compaction: { readonly marks: readonly string[] } | null;
}
