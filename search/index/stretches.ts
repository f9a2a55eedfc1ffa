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
  const lists = all.filter(({ starts }) => starts.length > 0);
  if (lists.length < 2) return lists[0] ?? emptyStretches(0);
  const half = lists.length >> 1;
  return merge(union(lists.slice(0, half)), union(lists.slice(half)));
}

function merge(a: Stretches, b: Stretches): Stretches {
  const merged = emptyStretches(a.starts.length + b.starts.length);
  let count = 0;
  for (let i = 0, j = 0; i < a.starts.length || j < b.starts.length; count++) {
    let order = i === a.starts.length ? 1 : -1;
    if (order < 0 && j < b.starts.length) {
      order = (a.starts[i] as number) - (b.starts[j] as number) || (a.lengths[i] as number) - (b.lengths[j] as number);
    }
    merged.starts[count] = (order <= 0 ? a.starts[i] : b.starts[j]) as number;
    merged.lengths[count] = (order <= 0 ? a.lengths[i] : b.lengths[j]) as number;
    if (order <= 0) i++;
    if (order >= 0) j++;
  }
  return { starts: merged.starts.subarray(0, count), lengths: merged.lengths.subarray(0, count) };
}

/** The stretches of `first` that a stretch of `second` follows at once, joined with it. */
export function followedBy(first: Stretches, second: Stretches): Stretches {
  const starts: number[] = [];
  const lengths: number[] = [];
  for (let i = 0, from = 0; i < first.starts.length; i++) {
    const start = first.starts[i] as number;
    const end = start + (first.lengths[i] as number);
    while (from < second.starts.length && (second.starts[from] as number) < start) from++;
    for (let j = from; j < second.starts.length && (second.starts[j] as number) <= end; j++) {
      const length = end - start + (second.lengths[j] as number);
      // A word can be matched both whole and by its parts. Kept twice, that would double with every word of a phrase.
      if (second.starts[j] !== end || (starts.at(-1) === start && lengths.at(-1) === length)) continue;
      starts.push(start);
      lengths.push(length);
    }
  }
  return { starts: Int32Array.from(starts), lengths: Uint16Array.from(lengths) };
}

/** The index of the first number that is at least `value`, looking from `from` on. The length, if there is none. */
export function firstAtLeast(sorted: Int32Array | Uint32Array, value: number, from = 0): number {
  let low = from;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] as number) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
