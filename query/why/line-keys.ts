// What is compared of a line: its sign, and what a formatter leaves alone.

/** A shorter line, such as `} else {`, could be anyone's. */
const SHORTEST = 8;

export function squeezed(line: string): string {
  return line.replace(/[\s,;]+/g, '').replaceAll("'", '"');
}

export function isTelling(key: string): boolean {
  return key.length > SHORTEST && /[\p{L}\p{N}]/u.test(key);
}

/** A key for each line that is new, and each that is gone. One that is on both sides was only moved or reformatted. */
export function changedKeys(added: readonly string[], removed: readonly string[]): string[] {
  const balance = new Map<string, number>();
  const count = (lines: readonly string[], step: number): void => {
    for (const text of lines.map(squeezed)) balance.set(text, (balance.get(text) ?? 0) + step);
  };
  count(added, 1);
  count(removed, -1);
  balance.delete('');
  return [...balance].flatMap(([text, times]) => Array<string>(Math.abs(times)).fill((times > 0 ? '+' : '-') + text));
}
