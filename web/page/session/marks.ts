// Marks words with the browser's highlights. They change no element, so they also span the tokens of coloured code.
import type { RefObject } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Target } from './use-reading.js';

/** So many of an entry's matches are marked at once. Find steps through all. */
const MOST_IN_AN_ENTRY = 500;
/** Frames to wait for an entry to be drawn. */
const MOST_FRAMES = 60;
/** What starts and ends a line. A long output's pieces do not. */
const LINES = 'p, li, td, th, br, hr, .block, .diff-line';

/** Some of the matches in an entry, as far as it is drawn. They are those that the server counts in its `wordsOf`. */
function matchesIn(entry: Element, pattern: RegExp, from: number, count: number): Range[] {
  const ranges: Range[] = [];
  let seen = 0;
  for (const words of entry.querySelectorAll('[data-words]')) {
    if (words.parentElement?.closest('[data-words]')) continue;
    const { text, pieces } = textOf(words);
    let piece = 0;
    /** Matches come in order, so the search never has to go back. */
    const pieceAt = (offset: number) => {
      while ((pieces[piece + 1]?.start ?? text.length) <= offset) piece++;
      return pieces[piece];
    };
    for (const { index, 0: found } of text.matchAll(pattern)) {
      if (seen++ < from) continue;
      const end = index + found.length;
      const [first, last] = [pieceAt(index), pieceAt(end - 1)];
      if (!first || !last || ranges.length === count) return ranges;
      const range = new Range();
      range.setStart(first.node, index - first.start);
      range.setEnd(last.node, end - last.start);
      ranges.push(range);
    }
  }
  return ranges;
}

function textOf(words: Element): { text: string; pieces: { node: Node; start: number }[] } {
  const pieces: { node: Node; start: number }[] = [];
  let text = '';
  const read = (node: Node): void => {
    if (node instanceof Text) {
      pieces.push({ node, start: text.length });
      text += node.data;
    } else if (node instanceof Element && !node.matches('button, .rest')) {
      const edge = node.matches(LINES) ? '\n' : '';
      text += edge;
      node.childNodes.forEach(read);
      text += edge;
    }
  };
  read(words);
  return { text, pieces };
}

function matchAt(box: Element, { id, match }: Target, pattern: RegExp): Range | undefined {
  const entry = box.querySelector(`[data-entry="${CSS.escape(id)}"]`);
  return entry && match !== undefined ? matchesIn(entry, pattern, match, 1)[0] : undefined;
}

/** Keeps the matches marked while entries come and go, and the target's in another colour. */
export function useMarks(box: RefObject<HTMLElement | null>, pattern: RegExp | null, target: Target | undefined): void {
  useEffect(() => {
    const element = box.current;
    if (!element || !pattern) return;
    // Scrolling changes few entries, and one of them can hold a megabyte.
    const known = new WeakMap<Element, { all: Range[]; current: Range | undefined }>();
    const mark = (changes: readonly MutationRecord[] = []): void => {
      for (const { target: node } of changes) {
        const entry = (node instanceof Element ? node : node.parentElement)?.closest('.entry-row');
        if (entry) known.delete(entry);
      }
      const marks = [...element.querySelectorAll<HTMLElement>('.entry-row')].map((entry) => {
        const found = known.get(entry) ?? {
          all: matchesIn(entry, pattern, 0, MOST_IN_AN_ENTRY),
          current: target && entry.dataset.entry === target.id ? matchAt(element, target, pattern) : undefined,
        };
        known.set(entry, found);
        return found;
      });
      CSS.highlights?.set('match', new Highlight(...marks.flatMap(({ all }) => all)));
      const current = new Highlight(...marks.flatMap(({ current }) => current ?? []));
      CSS.highlights?.set('current', Object.assign(current, { priority: 1 }));
    };
    const observer = new MutationObserver(mark);
    observer.observe(element, { childList: true, characterData: true, subtree: true });
    mark();
    return () => {
      observer.disconnect();
      CSS.highlights?.clear();
    };
  }, [pattern, target]);
}

/**
 * Once the entry is drawn, brings one of its matches into view. `scroll` moves the transcript to an offset in the entry.
 * Returns the function that calls it off.
 */
export function revealMatch(
  box: Element,
  target: Target,
  pattern: RegExp,
  scroll: (offset: number) => void,
): () => void {
  let frames = 0;
  const attempt = (): void => {
    const range = matchAt(box, target, pattern);
    const parent = range?.startContainer.parentElement;
    const entry = parent?.closest('.entry-row');
    // Until a step has unfolded, its line has other matches under the same number, or none.
    if (!range || !parent || !entry || entry.querySelector('details:not([open], .rest)')) {
      if (++frames < MOST_FRAMES) frame = requestAnimationFrame(attempt);
      return;
    }
    const depthIn = (element: Element): number =>
      range.getBoundingClientRect().top - element.getBoundingClientRect().top;
    // A piece that is out of view has no layout to measure, and those before it only an estimated height.
    const piece = parent.closest<HTMLElement>('.piece');
    for (const near of [piece?.previousElementSibling, piece]) {
      if (near instanceof HTMLElement) near.style.setProperty('content-visibility', 'visible');
    }
    const scroller = parent.closest('.scroller');
    scroller?.scrollBy(0, depthIn(scroller) - scroller.clientHeight / 2);
    if (depthIn(entry) > box.clientHeight / 2) scroll(depthIn(entry) - box.clientHeight / 3);
  };
  let frame = requestAnimationFrame(attempt);
  return () => cancelAnimationFrame(frame);
}
