// Marks words with the browser's highlights. They change no element, so they also span the tokens of coloured code.
import type { RefObject } from 'preact';
import { useEffect } from 'preact/hooks';

const MOST_IN_AN_ENTRY = 500;
/** Frames to wait for an entry to be drawn. */
const MOST_FRAMES = 60;

/** Matches any of the texts, in any case. Null if all are empty. */
export function patternOf(texts: readonly string[]): RegExp | null {
  const longestFirst = texts.filter(Boolean).sort((a, b) => b.length - a.length);
  const escaped = longestFirst.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  return escaped.length > 0 ? new RegExp(escaped.join('|'), 'giu') : null;
}

/** The matches in an entry, as far as it is drawn. */
export function matchesIn(entry: Element | null, pattern: RegExp): Range[] {
  if (!entry) return [];
  const pieces: { node: Node; start: number }[] = [];
  let text = '';
  const walker = document.createTreeWalker(entry, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    // A match must not run from the end of one line into the next.
    if (lineOf(node) !== lineOf(pieces.at(-1)?.node)) text += '\n';
    pieces.push({ node, start: text.length });
    text += node.nodeValue;
  }
  let piece = 0;
  /** Matches come in order, so the search never has to go back. */
  const pieceAt = (offset: number) => {
    while ((pieces[piece + 1]?.start ?? text.length) <= offset) piece++;
    return pieces[piece];
  };
  const ranges: Range[] = [];
  for (const { index, 0: found } of text.matchAll(pattern)) {
    const end = index + found.length;
    const [first, last] = [pieceAt(index), pieceAt(end - 1)];
    if (!first || !last || ranges.length === MOST_IN_AN_ENTRY) break;
    const range = new Range();
    range.setStart(first.node, index - first.start);
    range.setEnd(last.node, end - last.start);
    ranges.push(range);
  }
  return ranges;
}

function lineOf(node: Node | undefined): Element | null | undefined {
  return node?.parentElement?.closest('p, li, td, th, pre, div, .step-line > *');
}

export function entryElement(seq: number): HTMLElement | null {
  return document.getElementById(`entry-${seq}`);
}

/** Keeps the matches marked while entries come and go. */
export function useMarks(box: RefObject<HTMLElement | null>, pattern: RegExp | null): void {
  useEffect(() => {
    const element = box.current;
    if (!element || !pattern) return;
    // Scrolling changes few entries, and one of them can hold a megabyte.
    const known = new WeakMap<Element, Range[]>();
    const mark = (changes: readonly MutationRecord[] = []): void => {
      for (const { target } of changes) {
        const entry = (target instanceof Element ? target : target.parentElement)?.closest('.entry');
        if (entry) known.delete(entry);
      }
      const ranges = [...element.querySelectorAll('.entry')].flatMap((entry) => {
        if (!known.has(entry)) known.set(entry, matchesIn(entry, pattern));
        return known.get(entry) ?? [];
      });
      CSS.highlights?.set('match', new Highlight(...ranges));
    };
    const observer = new MutationObserver(mark);
    observer.observe(element, { childList: true, characterData: true, subtree: true });
    mark();
    return () => {
      observer.disconnect();
      CSS.highlights?.clear();
    };
  }, [pattern]);
}

/**
 * Once the entry is drawn, brings one of its matches into view. `scroll` moves the transcript to an offset in the entry.
 * Returns the function that calls it off.
 */
export function revealMatch(seq: number, pattern: RegExp, match: number, scroll: (offset: number) => void): () => void {
  let frames = 0;
  const attempt = (): void => {
    const entry = entryElement(seq);
    const range = matchesIn(entry, pattern).at(match);
    if (!entry || !range) {
      if (++frames < MOST_FRAMES) frame = requestAnimationFrame(attempt);
      return;
    }
    CSS.highlights?.set('current', Object.assign(new Highlight(range), { priority: 1 }));
    const depthIn = (element: Element): number =>
      range.getBoundingClientRect().top - element.getBoundingClientRect().top;
    const parent = range.startContainer.parentElement;
    // A piece that is out of view has no layout to measure.
    parent?.closest<HTMLElement>('.piece')?.style.setProperty('content-visibility', 'visible');
    const scroller = parent?.closest('.scroller');
    scroller?.scrollBy(0, depthIn(scroller) - scroller.clientHeight / 2);
    if (depthIn(entry) > innerHeight / 2) scroll(depthIn(entry) - innerHeight / 3);
  };
  let frame = requestAnimationFrame(attempt);
  return () => cancelAnimationFrame(frame);
}
