// An edit mostly changes a few lines of a long file. Those are found without splitting the rest into lines.

/** Both sides without the lines that they share at each end. */
export interface Middle {
  readonly before: string;
  readonly after: string;
  /** The lines that were left out above. */
  readonly skipped: number;
}

/** Keeps `context` of the shared lines at each end. */
export function aroundChanges(before: string, after: string, context: number): Middle {
  const shortest = Math.min(before.length, after.length);
  const head = sameLength(shortest, (from, to) => before.slice(from, to) === after.slice(from, to));
  const firstChanged = lineStart(before, head);
  const ending = (text: string, from: number, to: number): string => text.slice(text.length - to, text.length - from);
  const tail = sameLength(shortest - firstChanged, (from, to) => ending(before, from, to) === ending(after, from, to));

  let start = firstChanged;
  for (let n = 0; n < context && start > 0; n++) start = lineStart(before, start - 1);
  let end = before.length - tail;
  // The shared end may begin within a line, which does not count.
  for (let n = 0; n <= context; n++) end = before.indexOf('\n', end) + 1 || before.length;
  let skipped = 0;
  for (let at = 0; at < start; at = before.indexOf('\n', at) + 1) skipped++;
  return { before: before.slice(start, end), after: after.slice(start, after.length - (before.length - end)), skipped };
}

function lineStart(text: string, at: number): number {
  return at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1;
}

/** How many characters agree, of at most `most`. Comparing slices is far quicker than comparing characters. */
function sameLength(most: number, agree: (from: number, to: number) => boolean): number {
  let length = 0;
  for (let step = 4096; step >= 1; step >>= 2) {
    while (length + step <= most && agree(length, length + step)) length += step;
  }
  return length;
}
