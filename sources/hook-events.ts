import type { Item } from '../pipeline/model.js';
import type { Fields } from './io/fields.js';

/** Whom a hook was called for. Ids are the agent's own. */
export interface Caller {
  /** For a sub-agent, the session that it works for. */
  readonly session: string | null;
  readonly subagent: string | null;
  /** Where the step runs, which need not be the project. */
  readonly cwd: string | null;
  /** The folder that the session began in, if the agent tells. */
  readonly project?: string | null;
  /** The path of the session's log, if the agent tells. */
  readonly log?: string | null;
}

/** A command that has ended, as the agent reports it. */
export interface EndedCommand extends Pick<Item, 'text' | 'output' | 'status' | 'exitCode'> {
  /** Tells this run from the session's others. */
  readonly id: string | null;
}

/** What happened, in no agent's words. */
export type HookEvent =
  /** A session begins or is resumed, or a sub-agent begins. */
  | { readonly type: 'start' }
  /** `opens` is for an agent that has no event for a start. */
  | { readonly type: 'prompt'; readonly prompt: string | null; readonly opens?: boolean }
  | { readonly type: 'command'; readonly command: string }
  | { readonly type: 'files'; readonly paths: readonly string[] }
  | { readonly type: 'ran'; readonly command: EndedCommand }
  /** For an agent that has no event after a compaction. Its next event stands in. */
  | { readonly type: 'compacting' }
  | { readonly type: 'compacted' }
  | { readonly type: 'turn-end' }
  | { readonly type: 'end' };

/** How an agent talks to its hooks. Every hook loads all of these, so one imports no reader. */
export interface HookDialect {
  /** `name` is the agent's word for the event. Null for one that is of no use. */
  eventOf(name: string | undefined, payload: Fields): HookEvent | null;
  callerOf(payload: Fields): Caller;
  /** What to print so that the text reaches the model. */
  output(name: string | undefined, text: string): string;
}

const PATCHED = /^\*\*\* (?:Update|Delete) File: (.+)$/gm;

export function beforeCommand(command: unknown): HookEvent | null {
  return typeof command === 'string' ? { type: 'command', command } : null;
}

export function beforeFile(path: unknown): HookEvent | null {
  return typeof path === 'string' && path.trim() !== '' ? { type: 'files', paths: [path] } : null;
}

/** A file that the patch adds has no history. */
export function beforePatch(patch: unknown): HookEvent | null {
  if (typeof patch !== 'string') return null;
  return { type: 'files', paths: [...patch.matchAll(PATCHED)].map(([, path = '']) => path.trim()) };
}
