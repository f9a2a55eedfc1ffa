import { fit } from '../../library/display/fit.js';
import { localDay } from '../../library/display/format.js';
import { safeLine } from '../../pipeline/safe-text.js';
import type { SessionLabel } from '../../query/sessions/results.js';
import { style, terminalWidth } from './output.js';

/** A result's place in the history. */
export interface Sighting extends SessionLabel {
  readonly seq: number;
  readonly occurred_at: string | null;
}

/** The short id of each session. */
export type ShortIds = ReadonlyMap<string, string>;

export function titleOf({ title }: SessionLabel): string {
  return safeLine(title ?? '') || '(untitled)';
}

/** Where and when something was: `140237-p7qx #5  2026-09-15  shop`. */
export function placeOf({ session_id, seq, occurred_at, project }: Sighting, ids: ShortIds): string {
  const id = `${style.cyan(safeLine(ids.get(session_id) ?? session_id))} ${style.dim(`#${seq}`)}`;
  return [id, localDay(occurred_at), safeLine(project ?? '')].filter(Boolean).join('  ');
}

/** A line that is safe already, cut to the terminal. */
export function fitted(line: string): string {
  return fit(line, terminalWidth());
}

/** The session's title, and under it the place. */
export function headingLines(sighting: Sighting, ids: ShortIds): string[] {
  return [style.bold(titleOf(sighting)), `  ${placeOf(sighting, ids)}`].map(fitted);
}
