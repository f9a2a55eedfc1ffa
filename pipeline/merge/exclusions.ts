import { hashOf } from '../hash.js';

/** From the stronger to the weaker: a tombstone is for ever. */
const REFUSALS = ['forgotten', 'excluded'] as const;

export type Refusal = (typeof REFUSALS)[number];

/**
 * Why a session may not be archived. `unsure`: it was excluded under another list, and stays out until its store
 * shows a project that is not on this one.
 */
export type Exclusion = Refusal | 'unsure';

/** A delegated chat and its agent's session hold the same work, so what keeps either half out keeps both out. */
export function refusalOf(halves: readonly string[], keptOut: ReadonlyMap<string, Exclusion>): Refusal | undefined {
  return REFUSALS.find((reason) => halves.some((id) => keptOut.get(id) === reason));
}

/** The sessions that an archive keeps out. */
export class Exclusions {
  readonly reasons: Map<string, Exclusion>;
  /** For each session, the hashes of the entries of `exclude` that it matched. */
  readonly matches: Map<string, readonly string[]>;
  readonly #doubted = new Set<string>();

  constructor(from?: Pick<Exclusions, 'reasons' | 'matches'>) {
    this.reasons = new Map(from?.reasons);
    this.matches = new Map(from?.matches);
  }

  add(sessionId: string, reason: Refusal, entries: readonly string[] = []): void {
    if (this.reasons.get(sessionId) !== 'forgotten') this.reasons.set(sessionId, reason);
    if (entries.length === 0) return;
    const known = this.matches.get(sessionId) ?? [];
    this.matches.set(sessionId, [...new Set([...known, ...entries.map((entry) => hashOf(entry))])].sort());
  }

  /** The sessions that were just left out without being known as an excluded project's own. They are told, not stored. */
  get doubted(): string[] {
    return [...this.#doubted];
  }

  noteDoubt(sessionId: string): void {
    this.#doubted.add(sessionId);
  }

  /** Keeps out the other half of each of these pairs that has one half out. */
  spreadOver(pairs: readonly (readonly string[])[]): void {
    // Several chats can name one session, so it can take more than one step to reach them all.
    for (let spreading = true; spreading; ) {
      spreading = false;
      for (const halves of pairs) {
        const reason = refusalOf(halves, this.reasons);
        if (!reason || halves.every((id) => this.reasons.get(id) === reason)) continue;
        for (const id of halves) this.add(id, reason);
        spreading = true;
      }
    }
  }

  /**
   * Takes up a new `exclude` list, given as hashes. The file that told a session's project may be gone while its log
   * remains, so a session is let in only if no entry can be meant for it.
   */
  changeList(former: readonly string[], now: readonly string[]): void {
    if (former.every((entry) => now.includes(entry))) return;
    const onlyShrank = now.every((entry) => former.includes(entry));
    for (const [sessionId, reason] of this.reasons) {
      const matched = this.matches.get(sessionId);
      const kept = matched?.filter((entry) => now.includes(entry)) ?? [];
      if (kept.length > 0) this.matches.set(sessionId, kept);
      else this.matches.delete(sessionId);
      if (reason === 'forgotten' || kept.length > 0) continue;
      if (now.length === 0 || (matched && onlyShrank)) this.reasons.delete(sessionId);
      else this.reasons.set(sessionId, 'unsure');
    }
  }
}
