import { hashOf } from '../../pipeline/hash.js';
import type { Update } from '../../pipeline/model.js';
import { RepeatCounter, type StepContent } from '../decoders/steps.js';
import type { LogRecord } from './records.js';
import type { Thread } from './thread.js';

/** Where a thing is logged: as the person saw it, in the older or the newer form, or as the model saw it. */
export type Channel = 'event' | 'item' | 'response';

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;
/** Version 7 starts with the time, so such ids sort by age. */
const isTimeOrdered = (id: string): boolean => UUID.test(id) && id[14] === '7';

/**
 * Follows the turns of one rollout, names the steps in them, and knows which turns were copied from another thread.
 * A copy has new timestamps, but keeps its turn ids.
 */
export class Turns {
  readonly #thread: Thread;
  /** Keeps these steps apart from those of the session's other files. */
  readonly #prefix: string;
  readonly #turnIdsOf: (threadId: string) => ReadonlySet<string>;
  readonly #occurrences = new RepeatCounter();
  #turnId: string | null = null;
  /** Empty unless the turn's id is a UUID. Old logs have none, or a count that starts again in every thread. */
  #uuid = '';
  /** The thread whose history the file may start with. */
  #parent: string | null;
  #parentTurns: ReadonlySet<string> | undefined;
  /** Stands in for a turn's UUID: the oldest known ancestor and the prompts so far. */
  #history: string;
  #copying: boolean;

  constructor(thread: Thread, revertId: string | null, turnIdsOf: (threadId: string) => ReadonlySet<string>) {
    this.#thread = thread;
    this.#prefix = `${thread.subagent === null ? '' : thread.id}/${revertId ?? ''}/`;
    this.#turnIdsOf = turnIdsOf;
    this.#parent = thread.forkedFrom;
    this.#history = thread.forkedFrom ?? thread.id;
    this.#copying = thread.startedBy !== null && thread.forkedFrom !== null;
  }

  /** Whether the current turn is a copy. */
  get copying(): boolean {
    return this.#copying;
  }

  /** A copy starts with the first line of the parent, which starts with that of its own parent. */
  noteAncestor(threadId: string): void {
    if (threadId === this.#thread.id) return;
    this.#parent ??= threadId;
    this.#history = threadId;
  }

  notePrompt(text: string): void {
    this.#history = hashOf(this.#history, text);
  }

  enter(turnId: string | null): void {
    if (turnId === null || turnId === this.#turnId) return;
    this.#copying = this.#isCopy(turnId);
    this.#turnId = turnId;
    this.#uuid = UUID.test(turnId) ? turnId : '';
  }

  /**
   * A name for the next thing in this turn that is known by `label`. Each channel is counted apart, so that a
   * thing that is logged twice gets the same name both times.
   */
  name(label: string, channel: Channel | '' = ''): string {
    return this.#occurrences.next(`${channel}${this.#uuid} ${label}`).slice(channel.length);
  }

  /** A sub-agent's copy of its own session gives no update. A fork's copy stands in if the parent was never archived. */
  updates(steps: readonly StepContent[], { time, ordinal }: LogRecord): Update[] {
    const { subagent, startedBy } = this.#thread;
    if (this.#copying && startedBy !== null) return [];
    return steps.map(({ step: name, items, mode }) => ({
      step: this.#prefix + name,
      items,
      mode,
      time,
      ordinal,
      subagent,
      origin: this.#uuid === '' ? `${this.#history} ${name}` : name,
      inherited: this.#copying,
    }));
  }

  #isCopy(turnId: string): boolean {
    const { id, startedBy } = this.#thread;
    if (isTimeOrdered(id) && isTimeOrdered(turnId)) return (this.#parent ?? startedBy) !== null && turnId < id;
    const parent = this.#parent ?? (UUID.test(turnId) ? startedBy : null);
    const isPastCopy = this.#turnId !== null && !this.#copying;
    if (parent === null || isPastCopy) return false;
    this.#parentTurns ??= this.#turnIdsOf(parent);
    return this.#parentTurns.has(turnId);
  }
}
