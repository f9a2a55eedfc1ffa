import { setImmediate } from 'node:timers/promises';
import type { Archive } from '../../library/archive/archive.js';
import type { TranscriptEntry } from '../../query/sessions/results.js';
import { HTML_END, htmlEntry, htmlHead } from '../transcript/document.js';

/** What `show --format html` prints. */
export async function htmlTranscript(archive: Archive, id: string): Promise<string> {
  const { session, entries } = await archive.sharedTranscript(id, {});
  const parts = [htmlHead(session)];
  let previous: TranscriptEntry | undefined;
  for await (const entry of entries) {
    parts.push(htmlEntry(entry, previous));
    previous = entry;
    // Other requests are answered in between.
    await setImmediate();
  }
  return [...parts, HTML_END, ''].join('\n');
}
