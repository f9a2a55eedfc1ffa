// What a person types or pastes to ask why. Git has the last word on whether it names anything.

/** `FILE:42`, and what a stack trace or a link has for it. */
const LINES = /.(?::\d+(?:[-:]\d+)?:?|#L\d+(?:-L?\d+)?|\(\d+,\d+\))$/;
const REVISION = /^(?:[\da-fA-F]{7,64}|HEAD)(?:[~^]\d*)*$/;
const RANGE = /^[\w~^@/.-]*\.\.(?![\\/.])[\w~^@/.-]*$/;
/** A line of `git log`, with or without `--oneline`. */
const LOG_LINE = /^(?:commit ([\da-f]{7,64})\b|((?=[a-f]*\d)[\da-f]{7,64}) )/;
/** The page of a commit, a comparison or a file, at GitHub and its likes. */
const HOSTED =
  /^https?:\/\/[^?#\s]+?\/(?:commits?\/([\da-f]{7,64})|compare\/([^?#\s]+)|blob\/[^/]+\/([^?#\s]+)[^#\s]*(#L\S+))/;
const LONGEST = 1000;

/** The commit, range or lines that the text names. Null for what reads as a file's name. */
export function targetIn(typed: string): string | null {
  const [line = ''] = typed.trim().split(/\r?\n/, 1);
  if (line.length > LONGEST) return null;
  const found = HOSTED.exec(line) ?? LOG_LINE.exec(line);
  if (found) return found.slice(1).join('');
  // A frame of a stack trace has words before its place, or brackets around it.
  const place = /\(([^()]+:\d+)\)$/.exec(line)?.[1] ?? line.replace(/^at /, '');
  return [LINES, REVISION, RANGE].some((form) => form.test(place)) ? place : null;
}
