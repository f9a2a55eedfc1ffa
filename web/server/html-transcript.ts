import type { Archive } from '../../library/archive/archive.js';
import type { TranscriptEntry } from '../../query/sessions/results.js';

/** Small, so that other requests are answered in between. */
const PIECE = 50;

/** What `show --format html` prints. */
export async function htmlTranscript(archive: Archive, id: string): Promise<string> {
  const { htmlHead, htmlEntry, HTML_END } = await import('../transcript/document.js');
  let piece = await archive.show(id, { from: 0, limit: PIECE });
  const parts = [htmlHead(piece.session)];
  let previous: TranscriptEntry | undefined;
  for (;;) {
    for (const entry of piece.entries) {
      parts.push(htmlEntry(entry, previous));
      previous = entry;
    }
    if (piece.next === null) return [...parts, HTML_END, ''].join('\n');
    piece = await archive.show(id, { from: piece.next, limit: PIECE });
  }
}
