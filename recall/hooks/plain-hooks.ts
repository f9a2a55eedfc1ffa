import { outcomeOf } from '../../pipeline/outcome.js';
import { PLAIN_HOOK_AGENT } from '../../sources/plain-hooks.js';
import { askForRun, tell } from './answer.js';
import { seemsFailed } from './failure.js';
import { endSession, enterSession, type LiveOptions, type LiveSession } from './live-session.js';
import { digestLookup, fixLookup, promptLookup, toolLookup } from './lookups.js';
import type { Occasion } from './occasion.js';
import type { Payload } from './payload.js';
import { DIGEST, removeExpired } from './stamps.js';

export type HookName = 'hook-context' | 'hook-prompt' | 'hook-tool' | 'hook-session-end';

export interface HookOptions extends LiveOptions {
  readonly once?: boolean | undefined;
  /** Bring the archive up to date when the turn or the session has ended. */
  readonly update?: boolean | undefined;
}

/** What a hook that takes a plain payload prints. */
export async function answerHook(
  name: HookName,
  payload: Payload,
  options: HookOptions,
  signal: AbortSignal,
): Promise<string> {
  const source = PLAIN_HOOK_AGENT.source;
  if (name === 'hook-session-end') {
    if (options.update) await askForRun(options);
    endSession(payload, options);
    return '';
  }
  if (options.update && payload.sessionId !== null) await askForRun(options, { source, session: payload.sessionId });
  const live = await enterSession(payload, options);
  if (!live) return '';
  const { id, folder, memory } = live;
  const due = name === 'hook-context' ? digestDue(live, options) : await dueAfterLog(name, payload, live);
  const caller = { session: id, subagent: null, cwd: null, log: live.log?.path ?? null };
  return tell({ source, anySource: !options.native, hook: name, caller, folder, memory, ...due }, options, signal);
}

type Due = Pick<Occasion, 'lookups' | 'compaction'>;

function digestDue({ memory }: LiveSession, { once, stamps }: HookOptions): Due {
  if (once && memory.has(DIGEST)) return { lookups: [], compaction: null };
  // Here too, since a session that is killed never calls the hook for its end.
  removeExpired(stamps);
  return { lookups: [digestLookup(once ? [DIGEST] : [])], compaction: null };
}

/** A failure and a compaction have no event here, so each later call looks for them in the log. */
async function dueAfterLog(name: HookName, payload: Payload, live: LiveSession): Promise<Due> {
  const { log, memory } = live;
  const { command, compaction } = (await log?.latest()) ?? {};
  const failure = command && seemsFailed(command) ? command : null;
  const mark = `compaction ${compaction?.id}`;
  const isCompacted = compaction && outcomeOf(compaction) !== 'failed' && !memory.has(mark);
  if (isCompacted) memory.forget(mark);
  const lookups = [
    failure && fixLookup(failure, live),
    name === 'hook-prompt' ? promptLookup(payload, live) : toolLookup(payload, live, failure),
  ];
  return {
    lookups: lookups.filter((lookup) => lookup !== null),
    compaction: isCompacted ? { marks: [mark] } : null,
  };
}
