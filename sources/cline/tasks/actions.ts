import type { Update } from '../../../pipeline/model.js';
import { type Fields, integerOf, textOf } from '../../io/fields.js';
import { type Action, actionItems } from './action-items.js';
import type { Outcomes } from './outcomes.js';

export type Place = Omit<Update, 'items'>;

/** Gathers the commands and tool calls of a task, which later entries complete. */
export class Actions {
  readonly #outcomes: Outcomes;
  readonly #all: [Place, Action][] = [];
  readonly #latest = new Map<Action['name'], Action>();

  constructor(outcomes: Outcomes) {
    this.#outcomes = outcomes;
  }

  /** The update that it gives only holds the action's place. */
  start(place: Place, name: Action['name'], input: Fields, entry: Fields): Update[] {
    const subject = textOf(input.command ?? input.path ?? input.serverName) ?? '';
    const outcome = this.#outcomes.take(integerOf(entry.conversationHistoryIndex), subject);
    const tentative = entry.type === 'ask' || entry.partial === true;
    const action = { name, input, output: [], outcome, tentative, passed: false };
    this.passAll();
    this.#latest.set(name, action);
    this.#all.push([place, action]);
    return [{ ...place, items: [] }];
  }

  addOutput(name: Action['name'], text: string): void {
    if (text !== '') this.#latest.get(name)?.output.push(text);
  }

  /** A `diff_error` is about the edit just before it, and never about one of an earlier request. */
  failEdit(): void {
    const edit = this.#latest.get('tool');
    if (edit?.input.tool !== 'editedExistingFile' || edit.passed) return;
    edit.outcome = { refusal: 'The edit did not apply.', exitCode: null };
  }

  /** The task has gone on. */
  passAll(): void {
    for (const action of this.#latest.values()) action.passed = true;
  }

  finish(): Update[] {
    return this.#all.map(([place, action]) => ({ ...place, items: actionItems(action) }));
  }
}
