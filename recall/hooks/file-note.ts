import type { RestrictedArchive } from '../../library/archive/internal-archive.js';
import { lastSegment } from '../../pipeline/paths.js';
import { cite } from '../cite.js';
import { BUDGET, excerpt, fitting, frame } from '../frame.js';
import type { Note } from './note.js';

const SESSIONS = 3;

/** Silent unless an earlier session changed the file. That one merely read it tells nothing. */
export async function fileNote(archive: RestrictedArchive, path: string): Promise<Note> {
  const sessions = await archive.fileHistory(path, { kind: 'edit', limit: SESSIONS });
  const subject = `Earlier changes to ${excerpt(lastSegment(path), 50)}`;
  const lines = sessions.map((session, n) => {
    const [asked] = session.asked;
    const reason = n === 0 && asked && !asked.startsWith(session.title ?? '\0') ? `: ${excerpt(asked, 150)}` : '';
    return `- ${cite(session, session.occurred_at)}${reason}`;
  });
  return { text: frame(subject, fitting(subject, lines, BUDGET.tool), BUDGET.tool) };
}
