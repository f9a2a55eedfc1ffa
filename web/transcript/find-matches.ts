import type { TranscriptEntry } from '../../query/sessions/results.js';
import { patternOf, wordsOf } from './findable.js';

/** How often each entry that shows the text does so, by `entry_id`. */
export type Matches = Readonly<Record<string, number>>;

export async function findMatches(
  { entries }: { entries: AsyncIterable<TranscriptEntry> },
  text: string,
  signal?: AbortSignal,
): Promise<Matches> {
  const pattern = patternOf([text]);
  const matches: Record<string, number> = {};
  if (!pattern) return matches;
  for await (const entry of entries) {
    // Each typed letter calls off the search for those before it.
    if (signal?.aborted) break;
    const count = wordsOf(entry).reduce((sum, words) => sum + (words.match(pattern)?.length ?? 0), 0);
    if (count > 0) matches[entry.entry_id] = count;
  }
  return matches;
}
