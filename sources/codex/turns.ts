import { hashOf } from '../../pipeline/hash.js';
import type { Update } from '../../pipeline/model.js';
import { slashed } from '../../pipeline/paths/logged-paths.js';
import { RepeatCounter, type StepContent } from '../decoders/steps.js';
import { branchAfter } from './branch.js';
import type { LogRecord } from './records.js';
import type { Thread } from './thread.js';
import type { Threads } from './threads.js';

/** Where a thing is logged: as the person saw it, in the older or the newer form, or as the model saw it. */
export type Channel = 'event' | 'item' | 'response';

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;
/** The turns in which Codex retells a session of another agent. */
const IMPORTED_TURN = 'external-import-turn-';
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
  readonly #threads: Threads;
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
  /** The session that the imported turns are from. */
  #original: string | undefined;
  /** When the current turn took place, if it is imported: its lines bear the time of the import. */
  #importedFrom: number | null = null;
  #branch: string | null;
  readonly #leftOut: string[] = [];

  constructor(thread: Thread, revertId: string | null, threads: Threads) {
    this.#thread = thread;
    this.#prefix = `${thread.subagent === null ? '' : thread.id}/${revertId ?? ''}/`;
    this.#threads = threads;
    this.#branch = thread.branch;
    this.#parent = thread.forkedFrom;
    this.#original = threads.originalOf(thread.forkedFrom ?? thread.id);
    // Each import of one session then holds the same work.
    this.#history = this.#original ?? thread.forkedFrom ?? thread.id;
    this.#copying = thread.startedBy !== null && thread.forkedFrom !== null;
  }

  /** Whether the current turn is a copy. */
  get copying(): boolean {
    return this.#copying;
  }

  get turnId(): string | null {
    return this.#turnId;
  }

  get imported(): boolean {
    return this.#turnId?.startsWith(IMPORTED_TURN) ?? false;
  }

  /**
   * A copy starts with the first line of the parent, which starts with that of its own parent. The thread's own line
   * comes again when its branch is noted anew.
   */
  noteThread(threadId: string, branch: string | null): void {
    if (threadId === this.#thread.id) {
      this.#branch = branch ?? this.#branch;
      return;
    }
    this.#parent ??= threadId;
    this.#original = this.#threads.originalOf(threadId);
    this.#history = this.#original ?? threadId;
  }

  /** The steps that follow are on the branch that git names, if the command ran in the thread's own folder. */
  noteRun(command: string | null, folder: string | null, output: string): void {
    if (command === null || this.#copying || (folder !== null && slashed(folder) !== slashed(this.#thread.cwd ?? '')))
      return;
    this.#branch = branchAfter(command, output) ?? this.#branch;
  }

  notePrompt(text: string): void {
    this.#history = hashOf(this.#history, text);
  }

  enter(turnId: string | null, startedAt: number | null = null): void {
    if (turnId === null || turnId === this.#turnId) return;
    this.#copying = this.#isCopy(turnId);
    this.#turnId = turnId;
    this.#uuid = UUID.test(turnId) ? turnId : '';
    this.#importedFrom = this.imported ? startedAt : null;
  }

  /**
   * A name for the next thing in this turn that is known by `label`. Each channel is counted apart, so that a
   * thing that is logged twice gets the same name both times.
   */
  name(label: string, channel: Channel | '' = ''): string {
    return this.#occurrences.next(`${channel}${this.#uuid} ${label}`).slice(channel.length);
  }

  /** Gives no entry for this step, and takes back one that an archive holds. */
  leaveOut(name: string): StepContent[] {
    this.#leftOut.push(this.#prefix + name);
    return [];
  }

  takeLeftOut(): string[] {
    return this.#leftOut.splice(0);
  }

  /**
   * A sub-agent's copy of its own session gives no update. A fork's copy, or an import, stands in if the session that
   * did the work was never archived. A reviewer only reads and judges what its session holds, so its tokens are all it adds.
   */
  updates(steps: readonly StepContent[], { time, ordinal }: LogRecord): Update[] {
    const { subagent, startedBy, role } = this.#thread;
    if (this.#copying && startedBy !== null) return [];
    const kept =
      role === 'reviewer'
        ? steps.flatMap((step) => (step.items[0]?.kind === 'usage' ? step : this.leaveOut(step.step)))
        : steps;
    const { imported } = this;
    const inherited = this.#copying || imported;
    return kept.map(({ step: name, items, mode }) => ({
      step: this.#prefix + name,
      items,
      mode,
      time: this.#importedFrom ?? time,
      revisedAt: time,
      ordinal,
      subagent,
      branch: inherited ? null : this.#branch,
      origin: this.#uuid === '' ? `${this.#history} ${name}` : name,
      inherited,
      doneBy: imported ? this.#original : undefined,
    }));
  }

  #isCopy(turnId: string): boolean {
    const { id, startedBy } = this.#thread;
    if (isTimeOrdered(id) && isTimeOrdered(turnId)) return (this.#parent ?? startedBy) !== null && turnId < id;
    const parent = this.#parent ?? (UUID.test(turnId) ? startedBy : null);
    const isPastCopy = this.#turnId !== null && !this.#copying;
    if (parent === null || isPastCopy) return false;
    this.#parentTurns ??= this.#threads.turnIdsOf(parent);
    return this.#parentTurns.has(turnId);
  }
}
