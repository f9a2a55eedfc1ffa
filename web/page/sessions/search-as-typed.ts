import type { SearchResult } from '../../../query/search-result.js';
import { MAX_QUERY } from '../../../search/text/query-limit.js';
import type { Parameters } from '../state/address.js';
import { api } from '../state/api.js';

/** The last word may be half typed. So when no session has all the words, it is also tried as the start of a word. */
export async function searchAsTyped(query: string, parameters: Parameters, signal: AbortSignal): Promise<SearchResult> {
  const search = (q: string): Promise<SearchResult> => api('/search', { parameters: { ...parameters, q }, signal });
  const isWhole = ({ hits }: SearchResult): boolean => hits.some((hit) => !hit.partial);
  const asTyped = await search(query.slice(0, MAX_QUERY));
  if (isWhole(asTyped) || query.length >= MAX_QUERY || !/[\p{L}\p{N}_]{2}$/u.test(query)) return asTyped;
  const asStart = await search(`${query}*`);
  return isWhole(asStart) ? asStart : asTyped;
}
