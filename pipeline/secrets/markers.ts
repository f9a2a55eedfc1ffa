import type { RankedFinding } from './scanner.js';

export const MARKER = /\[redacted:[\w-]+\]/g;

/** Hides markers from a pattern, keeping every offset. U+FFFC is neither a letter nor a space. */
export function maskMarkers(text: string): string {
  return text.replace(MARKER, (marker) => '\ufffc'.repeat(marker.length));
}

/** The findings in order, with those that overlap joined. */
export function mergeOverlaps(findings: readonly RankedFinding[]): RankedFinding[] {
  const merged: RankedFinding[] = [];
  for (const next of findings.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && next.start < last.end) {
      const strongest = next.rank < last.rank ? next : last;
      merged[merged.length - 1] = { ...strongest, start: last.start, end: Math.max(last.end, next.end) };
    } else {
      merged.push(next);
    }
  }
  return merged;
}

/** Replaces each finding with a marker. Markers already in the text stay whole, whatever a finding covers. */
export function insertMarkers(text: string, findings: readonly RankedFinding[]): string {
  const existing = Array.from(text.matchAll(MARKER), ({ index, 0: marker }) => ({ index, end: index + marker.length }));
  const parts: string[] = [];
  let copied = 0;
  let upcoming = 0;
  const replace = (start: number, end: number, kind: string): void => {
    if (start >= end) return;
    parts.push(text.slice(copied, start), `[redacted:${kind}]`);
    copied = end;
  };

  for (const { kind, start, end } of mergeOverlaps(findings)) {
    let from = start;
    for (let marker = existing[upcoming]; marker && marker.index < end; marker = existing[++upcoming]) {
      replace(from, marker.index, kind);
      from = Math.max(from, marker.end);
      // This marker may reach into the next finding too.
      if (marker.end > end) break;
    }
    replace(from, end, kind);
  }
  return parts.join('') + text.slice(copied);
}
