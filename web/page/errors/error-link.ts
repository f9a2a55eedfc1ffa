import { link, type Parameters } from '../state/address.js';

/** An address can hold only so much. Of a longer log, both ends are kept: that is where tools print the cause. */
const END_CHARACTERS = 700;

export function errorLink(log: string, parameters: Parameters = {}): string {
  const ends = log.length > 2 * END_CHARACTERS ? `${log.slice(0, END_CHARACTERS)}\n${log.slice(-END_CHARACTERS)}` : log;
  return link('/errors', { ...parameters, error: ends });
}
