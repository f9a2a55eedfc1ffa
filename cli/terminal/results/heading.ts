import { fit } from '../../../display/fit.js';
import { titleOf } from '../../../display/session-label.js';
import { style, terminalWidth } from '../output.js';
import { placeOf, type ResultPlace, type ShortIds } from './place.js';

/** A line that is safe already, cut to the terminal. */
export function fitted(line: string): string {
  return fit(line, terminalWidth());
}

/** The session's title, and under it the place. */
export function headingLines(place: ResultPlace, ids: ShortIds): string[] {
  return [style.bold(titleOf(place)), `  ${placeOf(place, ids)}`].map(fitted);
}
