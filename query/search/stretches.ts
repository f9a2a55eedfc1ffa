/** Stretches of positions, in order of their starts. A search runs too briefly for the JIT, so these stay small integers. */
export interface Stretches {
  readonly starts: Int32Array;
  /** The position after each. */
  readonly ends: Int32Array;
}

export function emptyStretches(count: number): Stretches {
  return { starts: new Int32Array(count), ends: new Int32Array(count) };
}

export function firstStretches({ starts, ends }: Stretches, count: number): Stretches {
  return { starts: starts.subarray(0, count), ends: ends.subarray(0, count) };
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
      order = (a.starts[i] as number) - (b.starts[j] as number) || (a.ends[i] as number) - (b.ends[j] as number);
    }
    merged.starts[count] = (order <= 0 ? a.starts[i] : b.starts[j]) as number;
    merged.ends[count] = (order <= 0 ? a.ends[i] : b.ends[j]) as number;
    if (order <= 0) i++;
    if (order >= 0) j++;
  }
  return firstStretches(merged, count);
}

/** The stretches of `first` that a stretch of `second` follows at once, joined with it. */
export function followedBy(first: Stretches, second: Stretches): Stretches {
  const starts: number[] = [];
  const ends: number[] = [];
  for (let i = 0, from = 0; i < first.starts.length; i++) {
    const start = first.starts[i] as number;
    const end = first.ends[i] as number;
    while (from < second.starts.length && (second.starts[from] as number) < start) from++;
    for (let j = from; j < second.starts.length && (second.starts[j] as number) <= end; j++) {
      // A word can be matched both whole and by its parts. Kept twice, that would double with every word of a phrase.
      if (second.starts[j] !== end || (starts.at(-1) === start && ends.at(-1) === second.ends[j])) continue;
      starts.push(start);
      ends.push(second.ends[j] as number);
    }
  }
  return { starts: Int32Array.from(starts), ends: Int32Array.from(ends) };
}
