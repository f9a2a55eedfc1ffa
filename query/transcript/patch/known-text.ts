import { type DiffLine, type Hunk, sideOf } from '../../../pipeline/text/hunks.js';
import { CONTEXT_LINES } from '../../../pipeline/text/unified-diff.js';

/** A stretch of the file as it is now: a line that the session wrote, or lines of the original, `from` up to `to`. */
type Piece = string | { readonly from: number; readonly to: number };

/** Lines of the original, `from` up to `to`, that gave way to others. */
interface Replacement {
  readonly from: number;
  readonly to: number;
  readonly written: readonly string[];
}

/**
 * What a session's diffs tell of one file's text. The archive has no whole files, only hunks, so the original is
 * known only in parts. That is enough to check each edit against the earlier ones, and to add them up to one diff.
 */
export class KnownText {
  /** The lines of the original that some hunk has shown, by their index. */
  readonly #original = new Map<number, string>();
  /** Until a hunk shows the file's end, the last piece has none. */
  #pieces: readonly Piece[];

  constructor(isNew: boolean) {
    this.#pieces = isNew ? [] : [{ from: 0, to: Number.POSITIVE_INFINITY }];
  }

  /** The lines as they are now, if every one is known. */
  whole(): string[] | null {
    const lines: string[] = [];
    for (const piece of this.#pieces) {
      for (let n = 0; n < lengthOf(piece); n++) {
        const line = typeof piece === 'string' ? piece : this.#original.get(piece.from + n);
        if (line === undefined) return null;
        lines.push(line);
      }
    }
    return lines;
  }

  /** Makes an edit. If it contradicts what is known, nothing changes and the answer is false. */
  apply(hunks: readonly Hunk[]): boolean {
    const rest = this.#pieces.toReversed();
    const pieces: Piece[] = [];
    const learnt = new Map<number, string>();
    let reached = 0;
    for (const { at, lines } of hunks) {
      if (at === null || at < reached) return false;
      while (reached < at) {
        const piece = take(rest, at - reached);
        if (piece === undefined) return false;
        pieces.push(piece);
        reached += lengthOf(piece);
      }
      for (const { mark, text } of lines) {
        const line = mark === '+' ? text : take(rest, 1);
        if (line === undefined) return false;
        if ((typeof line === 'string' ? line : (this.#original.get(line.from) ?? text)) !== text) return false;
        if (typeof line !== 'string') learnt.set(line.from, text);
        if (mark !== '-') pieces.push(line);
        if (mark !== '+') reached++;
      }
      if (showsEnd(lines)) {
        if (rest.some((piece) => !this.#isUnseenEnd(piece))) return false;
        rest.length = 0;
      }
    }
    for (const [index, text] of learnt) this.#original.set(index, text);
    this.#pieces = [...pieces, ...rest.reverse()];
    return true;
  }

  #isUnseenEnd(piece: Piece): boolean {
    return typeof piece !== 'string' && piece.to === Number.POSITIVE_INFINITY && !this.#original.has(piece.from);
  }

  /** The one diff from the original to the text as it is now. */
  hunks(): Hunk[] {
    const hunks: { at: number; lines: DiffLine[] }[] = [];
    const replacements = this.#replacements();
    let reached = 0;
    for (const [n, { from, to, written }] of replacements.entries()) {
      let at = from;
      while (at > Math.max(reached, from - CONTEXT_LINES) && this.#original.has(at - 1)) at--;
      if (hunks.length === 0 || at > reached) hunks.push({ at, lines: [] });
      const limit = Math.min(to + CONTEXT_LINES, replacements[n + 1]?.from ?? Number.POSITIVE_INFINITY);
      for (reached = to; reached < limit && this.#original.has(reached); ) reached++;
      const lines = hunks.at(-1)?.lines ?? [];
      const copy = (mark: DiffLine['mark'], start: number, end: number): void => {
        for (let index = start; index < end; index++) lines.push({ mark, text: this.#original.get(index) ?? '' });
      };
      copy(' ', at, from);
      copy('-', from, to);
      for (const text of written) lines.push({ mark: '+', text });
      copy(' ', to, reached);
    }
    return hunks;
  }

  /** Without the lines at either end that were written back as they had been. */
  #replacements(): Replacement[] {
    const found: Replacement[] = [];
    let from = 0;
    let written: string[] = [];
    const replaceUpTo = (end: number): void => {
      let [first, last, to] = [0, written.length, end];
      for (; from < to && first < last && this.#original.get(from) === written[first]; first++) from++;
      for (; from < to && first < last && this.#original.get(to - 1) === written[last - 1]; last--) to--;
      if (from < to || first < last) found.push({ from, to, written: written.slice(first, last) });
    };
    for (const piece of this.#pieces) {
      if (typeof piece === 'string') {
        written.push(piece);
        continue;
      }
      replaceUpTo(piece.from);
      [from, written] = [piece.to, []];
    }
    let end = from;
    while (this.#original.has(end)) end++;
    replaceUpTo(end);
    return found;
  }
}

/** A diff has context after each change, unless the file ends there. Git goes by the same rule. */
function showsEnd(lines: readonly DiffLine[]): boolean {
  return lines.at(-1)?.mark !== ' ' || sideOf(lines, '-').at(-1)?.endsWith('\n') === false;
}

function lengthOf(piece: Piece): number {
  return typeof piece === 'string' ? 1 : piece.to - piece.from;
}

/** Takes the next piece off a stack, or its first `most` lines. */
function take(stack: Piece[], most: number): Piece | undefined {
  const piece = stack.pop();
  if (typeof piece !== 'object' || lengthOf(piece) <= most) return piece;
  stack.push({ from: piece.from + most, to: piece.to });
  return { from: piece.from, to: piece.from + most };
}
