import { hashOf } from '../../pipeline/hash.js';
import { textParts } from '../decoders/content-text.js';
import { slashCommandIn } from '../decoders/typed-line.js';
import { type Fields, textOf } from '../io/fields.js';

export interface Queued {
  readonly step: string;
  readonly text: string;
}

/** From this version on, if not from an earlier one, a prompt that is taken in mid-turn is always logged as an attachment. */
const LOGS_THEM = 2_001_101;

/** Follows the queue of what the person types while the agent works. Older versions log such a prompt nowhere else. */
export class PromptQueue {
  #waiting: Queued[] = [];
  /** The steps that were made of the queue, by their text. */
  readonly #taken = new Map<string, string>();

  /**
   * Takes a `queue-operation`, and gives what the agent was handed in mid-turn.
   *
   * @param version That of the program, as the last line that names one has it.
   */
  add({ operation, content, timestamp }: Fields, version: unknown): Queued[] {
    if (operation === 'enqueue') {
      const text = textParts(content).join('\n');
      this.#waiting.push({ step: `queued:${hashOf(text)}@${textOf(timestamp)}`, text });
    } else if (operation === 'dequeue') this.#waiting.shift();
    else if (operation === 'popAll') this.#waiting = [];
    if (operation !== 'remove') return [];
    // All that waits is handed over at once, but for slash commands, which run when the turn is over.
    const handed = this.#waiting.filter(({ text }) => text !== '' && !slashCommandIn(text));
    this.#waiting = [];
    if (versionNumber(version) >= LOGS_THEM) return [];
    for (const { text, step } of handed) this.#taken.set(text, step);
    return handed;
  }

  /** A line of the conversation has this prompt, so it does not wait any more. */
  noteLogged(text: string): void {
    if (this.#waiting.length > 0) this.#waiting = this.#waiting.filter((queued) => queued.text !== text);
  }

  /** The step that was made of the queue for a prompt that an attachment turns out to hold. */
  takeBack(text: string): string | undefined {
    const step = this.#taken.get(text);
    this.#taken.delete(text);
    return step;
  }
}

/** Such as 2_001_101 for `2.1.101`. */
function versionNumber(version: unknown): number {
  return (textOf(version) ?? '').split('.', 3).reduce((sum, part) => sum * 1000 + Number.parseInt(part, 10), 0);
}
