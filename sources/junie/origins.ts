/** Junie's own ids: a UUID for a step, and a time with a random suffix for a prompt or a task. */
const UNIQUE_ID = /^(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?:prompt|task)-\d{6}-\d{6}-\w{4})/i;

/**
 * Names the records of one log so that a fork's copy of a record gets the same name. Nothing in a fork names its parent,
 * and a copy is hidden, so only strong evidence counts: an id that cannot be equal by chance, with an equal time.
 */
export class Origins {
  /** The origin of the current prompt or task, from which records without an id take theirs. */
  #task: string | undefined;

  /** For a prompt or the start of a task. */
  ofTask(id: string | null, time: number | null): string | undefined {
    this.#task = originOf(id, time);
    return this.#task;
  }

  ofStep(id: string, time: number | null): string | undefined {
    const origin = originOf(id, time);
    this.#task ??= origin;
    return origin;
  }

  /** For a record without an id, such as a model call. Its name is made from its content and its time. */
  ofUnnamed(name: string): string | undefined {
    return this.#task && `${this.#task} ${name}`;
  }
}

function originOf(id: string | null, time: number | null): string | undefined {
  return id !== null && UNIQUE_ID.test(id) ? `${id} ${time}` : undefined;
}
