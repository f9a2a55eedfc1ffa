import { UserError } from '../../pipeline/errors.js';
import { DIALECTS } from '../../sources/hook-dialects.js';
import type { Caller, HookEvent } from '../../sources/hook-events.js';
import type { Fields } from '../../sources/io/fields.js';
import { askForRun, choose, type HookOptions, tell } from './answer.js';
import { removeExpired, SessionMemory } from './stamps.js';

const COMPACTING = 'compacting';

/** What `hook-event` prints, in the form that the agent reads. `name` is the agent's word for the event. */
export async function answerEvent(
  [source = '', name]: readonly string[],
  payload: Fields,
  options: HookOptions,
  signal: AbortSignal,
): Promise<string> {
  const dialect = DIALECTS.get(source);
  if (!dialect) throw new UserError(`name an agent: ${[...DIALECTS.keys()].join(', ')}.`);
  const event = dialect.eventOf(name, payload);
  if (!event) return '';
  if (event.type === 'turn-end' || event.type === 'end') {
    await askForRun(options);
    return '';
  }
  const { caller, memory, folder } = enter(source, dialect.callerOf(payload), event, options.stamps);
  if (event.type === 'compacting') {
    memory.claim(COMPACTING);
    return '';
  }
  const isCompacted = event.type === 'compacted' || memory.release(COMPACTING);
  if (isCompacted) memory.forget();
  const lookups = await choose(event, { folder, memory }, caller.cwd ?? folder);
  // The log that an agent names is the session's, whose state is not that of a sub-agent.
  const compaction = isCompacted && caller.subagent === null ? { marks: [] } : null;
  const hook = name ?? event.type;
  const text = await tell({ source, hook, caller, folder, memory, lookups, compaction }, options, signal);
  return text && dialect.output(name, text);
}

/** A sub-agent has a context of its own, and so a memory of its own. Its project is that of its session. */
function enter(
  source: string,
  named: Caller,
  { type }: HookEvent,
  store: string,
): { caller: Caller; memory: SessionMemory; folder: string } {
  const here = named.project ?? named.cwd ?? process.cwd();
  const memoryOf = (id: string | null): SessionMemory =>
    new SessionMemory(store, `${source}:${id ?? `${here}/${new Date().toDateString()}`}`);
  const own = named.subagent ?? named.session;
  const memory = memoryOf(own);
  const session = memory.read('session') ?? memoryOf(named.session).read('session') ?? named.session;
  const caller = { ...named, session, subagent: own === session ? null : own };

  const begins = type === 'start' && caller.subagent === null;
  // Later events follow the agent into whatever folder it changes to.
  const known = begins ? null : memoryOf(session).read('folder');
  if (known === null && caller.subagent === null) {
    memory.write('folder', here);
    removeExpired(store);
  }
  if (type === 'start' && caller.subagent !== null && session !== null) memory.write('session', session);
  return { caller, memory, folder: known ?? here };
}
