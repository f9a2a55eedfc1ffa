import { grouped } from '../../../display/format.js';
import { changed, link, type Parameters } from '../state/address.js';

/** An address holds about a megabyte, and may need room for a draft of the log too. */
const MOST_ENCODED = 450_000;
const END_CHARACTERS = 20_000;

/** The whole log. Of one that no address can hold, both ends are kept: that is where tools print the cause. */
export function keptOf(log: string): string {
  const fits = log.length <= MOST_ENCODED && String(new URLSearchParams({ log })).length <= MOST_ENCODED;
  if (fits) return log;
  const mark = `[${grouped(log.length - 2 * END_CHARACTERS)} characters are left out here]`;
  return [log.slice(0, END_CHARACTERS), mark, log.slice(-END_CHARACTERS)].join('\n');
}

/** From another view. */
export function errorLink(log: string): string {
  return link('/errors', { error: keptOf(log) });
}

/** The present list, with this item open beside it. */
export function opening(item: Parameters): string {
  return changed({ error: null, last: null, show: null, editing: null, draft: null, ...item });
}
