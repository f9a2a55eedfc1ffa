/** Names the sub-agents of one session. The second of a type is `explore 2`, so a name stays as the session grows. */
export class SubagentNames {
  readonly #byId = new Map<string, string>();
  readonly #counts = new Map<string, number>();

  /** The type counts only the first time that an id is seen. */
  of(id: string, type: string | null = null): string {
    const known = this.#byId.get(id);
    if (known !== undefined) return known;
    const plain = type ?? 'agent';
    const count = (this.#counts.get(plain) ?? 0) + 1;
    const name = count === 1 ? plain : `${plain} ${count}`;
    this.#counts.set(plain, count);
    this.#byId.set(id, name);
    return name;
  }
}
