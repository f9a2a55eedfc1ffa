// A search is over before V8 has optimised most of its loops. So here, and in the ranking, a loop over positions or
// documents is a small function of its own that reads only local variables.

/** Where a word or a phrase occurs: the first position and the length of each occurrence, in order. */
export interface Stretches {
  readonly starts: Int32Array;
  readonly lengths: Uint16Array;
}

export function emptyStretches(count: number): Stretches {
  return { starts: new Int32Array(count), lengths: new Uint16Array(count) };
}

/** Each stretch that any list has, once. */
export function union(all: readonly Stretches[]): Stretches {
  const lists = all.filter(({ starts }) => starts.length > 0).sort((a, b) => a.starts.length - b.starts.length);
  // The two shortest are merged each time, so the commonest form of a word is gone through once.
  const merged: Stretches[] = [];
  let [nextList, nextMerged] = [0, 0];
  const sizeOf = (list?: Stretches): number => list?.starts.length ?? Number.POSITIVE_INFINITY;
  const shortest = (): Stretches =>
    (sizeOf(lists[nextList]) <= sizeOf(merged[nextMerged]) ? lists[nextList++] : merged[nextMerged++]) as Stretches;
  while (merged.length < lists.length - 1) {
    const [a, b] = [shortest(), shortest()];
    const { starts, lengths } = emptyStretches(sizeOf(a) + sizeOf(b));
    const count = merge(a, b, starts, lengths);
    merged.push({ starts: starts.subarray(0, count), lengths: lengths.subarray(0, count) });
  }
  return merged.at(-1) ?? lists[0] ?? emptyStretches(0);
}

/** After every position. */
const NOWHERE = 2 ** 31 - 1;

/** Returns how many stretches it wrote. Neither list is empty. */
function merge(a: Stretches, b: Stretches, starts: Int32Array, lengths: Uint16Array): number {
  const { starts: aStarts, lengths: aLengths } = a;
  const { starts: bStarts, lengths: bLengths } = b;
  const aCount = aStarts.length;
  const bCount = bStarts.length;
  let count = 0;
  for (let i = 0, j = 0, x = aStarts[0] as number, y = bStarts[0] as number; i < aCount || j < bCount; count++) {
    const order = x - y || (aLengths[i] as number) - (bLengths[j] as number);
    if (order <= 0) {
      starts[count] = x;
      lengths[count] = aLengths[i] as number;
      x = ++i < aCount ? (aStarts[i] as number) : NOWHERE;
    }
    if (order >= 0) {
      starts[count] = y;
      lengths[count] = bLengths[j] as number;
      y = ++j < bCount ? (bStarts[j] as number) : NOWHERE;
    }
  }
  return count;
}

/** The stretches of `first` that a stretch of `second` follows at once, joined with it. */
export function followedBy(first: Stretches, second: Stretches): Stretches {
  const starts: number[] = [];
  const lengths: number[] = [];
  const { starts: firstStarts, lengths: firstLengths } = first;
  const { starts: secondStarts, lengths: secondLengths } = second;
  for (let i = 0, from = 0, count = firstStarts.length, others = secondStarts.length; i < count && from < others; i++) {
    const start = firstStarts[i] as number;
    const end = start + (firstLengths[i] as number);
    while (from < others && (secondStarts[from] as number) < start) from++;
    for (let j = from; j < others && (secondStarts[j] as number) <= end; j++) {
      const length = end - start + (secondLengths[j] as number);
      // A word can be matched both whole and by its parts. Kept twice, that would double with every word of a phrase.
      if (secondStarts[j] !== end || (starts.at(-1) === start && lengths.at(-1) === length)) continue;
      starts.push(start);
      lengths.push(length);
    }
  }
  return { starts: Int32Array.from(starts), lengths: Uint16Array.from(lengths) };
}

/** For each number that both sorted lists have: its index in the first, and then in the second. */
export function inBoth(first: Int32Array, second: Int32Array): number[] {
  const pairs: number[] = [];
  for (let i = 0, j = 0, count = first.length, others = second.length; i < count && j < others; ) {
    const order = (first[i] as number) - (second[j] as number);
    if (order === 0) pairs.push(i++, j++);
    else if (order < 0) i++;
    else j++;
  }
  return pairs;
}

/** The index of the first number that is at least `value`, looking from `from` on. The length, if there is none. */
export function firstAtLeast(sorted: Int32Array, value: number, from = 0): number {
  let low = from;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] as number) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
