import { outcomeOf } from '../../pipeline/outcome.js';
import type { LoggedStep, WatchedKind } from '../../sources/live.js';
import { PLAIN_HOOK_AGENT } from '../../sources/plain-hooks.js';
import { askForRun, hasFailed, isBelieved, loadLookups, onlyLooks, tell } from './answer.js';
import { endSession, enterSession, type LiveOptions, type LiveSession } from './live-session.js';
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
  const due = name === 'hook-context' ? await digestDue(live, options) : await dueAfterLog(name, payload, live);
  const caller = { session: id, subagent: null, cwd: null, log: live.log?.path ?? null };
  return tell({ source, anySource: !options.native, hook: name, caller, folder, memory, ...due }, options, signal);
}

type Due = Pick<Occasion, 'lookups' | 'compaction'>;

async function digestDue({ memory }: LiveSession, { once, stamps }: HookOptions): Promise<Due> {
  if (once && memory.has(DIGEST)) return { lookups: [], compaction: null };
  // Here too, since a session that is killed never calls the hook for its end.
  removeExpired(stamps);
  const { digestLookup } = await loadLookups();
  return { lookups: [digestLookup(once ? [DIGEST] : [])], compaction: null };
}

/** A failure and a compaction have no event here, so each later call looks for them in the log. */
async function dueAfterLog(name: HookName, payload: Payload, live: LiveSession): Promise<Due> {
  const { failure, compaction } = await followLog(live);
  if (name === 'hook-tool' && !failure && payload.command !== null && onlyLooks(payload.command))
    return { lookups: [], compaction };
  const { fixLookup, promptLookup, toolLookup } = await loadLookups();
  const lookups = [
    failure && fixLookup(failure, live),
    name === 'hook-prompt' ? promptLookup(payload, live) : toolLookup(payload, live, failure),
  ];
  return { lookups: lookups.filter((lookup) => lookup !== null), compaction };
}

/** A failure stays open until the next command, and a compaction until its note is told. */
async function followLog({
  log,
  memory,
}: LiveSession): Promise<{ failure: LoggedStep | null } & Pick<Due, 'compaction'>> {
  if (!log) return { failure: null, compaction: null };
  const since = memory.read('bookmark');
  const { command, compaction, bookmark } = await log.latest({ since, isBelieved });
  const failure = command && (await hasFailed(command)) ? command : null;
  const mark = `compaction ${compaction?.id}`;
  const isCompacted = compaction && outcomeOf(compaction) !== 'failed' && !memory.has(mark);
  if (isCompacted) memory.forget(mark);
  const open: WatchedKind[] = [];
  if (failure) open.push('command');
  if (isCompacted) open.push('compaction');
  const next = bookmark(open);
  if (next !== since) memory.write('bookmark', next);
  return { failure, compaction: isCompacted ? { marks: [mark] } : null };
}
