import type { Update } from '../../../pipeline/model.js';
import { type Fields, integerOf, textOf } from '../../io/fields.js';
import type { Outcomes } from './outcomes.js';
import { type TaskCall, taskCallItems } from './tools.js';

/** An entry's step, and where it stands in the task. */
export type UpdateHead = Omit<Update, 'items'>;

/** Gathers the commands and tool calls of a task, which later entries complete. */
export class TaskCalls {
  readonly #outcomes: Outcomes;
  readonly #all: [UpdateHead, TaskCall][] = [];
  readonly #latest = new Map<TaskCall['name'], TaskCall>();

  constructor(outcomes: Outcomes) {
    this.#outcomes = outcomes;
  }

  /** The update that it gives only holds the call's place. */
  start(head: UpdateHead, name: TaskCall['name'], input: Fields, entry: Fields): Update[] {
    const subject = textOf(input.command ?? input.path ?? input.serverName) ?? '';
    const outcome = this.#outcomes.take(integerOf(entry.conversationHistoryIndex), subject);
    const tentative = entry.type === 'ask' || entry.partial === true;
    const call = { name, input, output: [], outcome, tentative, passed: false };
    this.passAll();
    this.#latest.set(name, call);
    this.#all.push([head, call]);
    return [{ ...head, items: [] }];
  }

  addOutput(name: TaskCall['name'], text: string): void {
    if (text !== '') this.#latest.get(name)?.output.push(text);
  }

  /** A `diff_error` is about the edit just before it, and never about one of an earlier request. */
  failEdit(): void {
    const edit = this.#latest.get('tool');
    if (edit?.input.tool !== 'editedExistingFile' || edit.passed) return;
    edit.outcome = { ending: 'failed', reason: 'The edit did not apply.', exitCode: null };
  }

  /** Whether the task stands at a call that was refused. */
  get justRefused(): boolean {
    const call = this.#all.at(-1)?.[1];
    return call?.outcome?.ending === 'refused' && !call.passed;
  }

  /** The task has gone on. */
  passAll(): void {
    for (const call of this.#latest.values()) call.passed = true;
  }

  finish(): Update[] {
    return this.#all.map(([head, call]) => ({ ...head, items: taskCallItems(call) }));
  }
}
