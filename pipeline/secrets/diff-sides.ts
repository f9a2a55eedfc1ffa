// A diff's marks, and the lines of its other side, would hide a secret of several lines. So each side is put together
// as the file had it, and searched as a text of its own.
import { diffRows } from '../text/hunks.js';
import { mergeOverlaps } from './markers.js';
import type { RankedFinding, Search } from './scanner.js';

/** A line of the file, and where it starts in the diff. */
interface Line {
  readonly text: string;
  readonly at: number;
}

/** Whether the text holds a unified diff or an `apply_patch` envelope, as a command or its output may. */
export function holdsDiff(text: string): boolean {
  return (text.includes('@@') && /^@@/m.test(text)) || text.includes('*** Add File: ');
}

/** A secret of several lines gives a finding for each, so that the diff keeps its marks and its line counts. */
export function searchSides(diff: string, search: Search): RankedFinding[] {
  const before: Line[] = [];
  const after: Line[] = [];
  let at = 0;
  for (const { mark, text } of diffRows(diff)) {
    const line = { text, at: at + mark.length };
    at = line.at + text.length + 1;
    if (mark.length > 1 && text === '') continue;
    if (mark !== '+') before.push(line);
    if (mark !== '-') after.push(line);
  }
  return searchLines(before, search).concat(searchLines(after, search));
}

function searchLines(lines: readonly Line[], search: Search): RankedFinding[] {
  const findings: RankedFinding[] = [];
  let index = 0;
  let lineStart = 0;
  for (const found of mergeOverlaps(search(lines.map((line) => line.text).join('\n')))) {
    for (let line = lines[index]; line; line = lines[++index]) {
      const start = Math.max(found.start - lineStart, 0);
      const end = Math.min(found.end - lineStart, line.text.length - (line.text.endsWith('\r') ? 1 : 0));
      if (start < end) findings.push({ ...found, start: line.at + start, end: line.at + end });
      if (found.end <= lineStart + line.text.length) break;
      lineStart += line.text.length + 1;
    }
  }
  return findings;
}
