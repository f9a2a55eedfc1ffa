export interface DiffLine {
  readonly type: 'hunk' | 'add' | 'remove' | 'same';
  /** Without its sign. */
  readonly text: string;
  /** In the file before the edit for a removed line, and else after it. Null where the diff does not say. */
  readonly number: number | null;
}

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;

/** The lines of stored hunks. It takes any text, since a diff may have been cut or redacted. */
export function diffLines(diff: string): DiffLine[] {
  let before = Number.NaN;
  let after = Number.NaN;
  return diff
    .replace(/\r?\n$/, '')
    .split(/\r?\n/)
    .map((line): DiffLine => {
      if (line.startsWith('@@')) {
        const starts = HUNK.exec(line);
        [before, after] = [Number(starts?.[1]), Number(starts?.[2])];
      }
      if (!/^[-+ ]|^$/.test(line)) return { type: 'hunk', text: line, number: null };
      const text = line.slice(1);
      if (line.startsWith('-')) return { type: 'remove', text, number: before++ || null };
      if (line.startsWith('+')) return { type: 'add', text, number: after++ || null };
      before++;
      return { type: 'same', text, number: after++ || null };
    });
}
