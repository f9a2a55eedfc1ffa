import { lastSegment } from '../../pipeline/paths/logged-paths.js';
import type { Outline } from '../../query/sessions/exchanges.js';
import { cite, exchangeLines } from '../cite.js';
import { BUDGET, excerpt, fitting, frame } from '../frame.js';
import type { Note, NoteKind } from './note.js';
import type { ProjectHistory } from './project-history.js';

const DIGEST_SESSIONS = 5;
const IN_DETAIL = 2;
const FILE_SESSIONS = 3;

/** The latest sessions of the project, however old: the first few with what came of them, the rest by name. */
export async function digest({ archive }: ProjectHistory, marks: readonly string[]): Promise<Note> {
  const sessions = await archive.outlines({ limit: DIGEST_SESSIONS });
  const subject = 'Latest work in this project';
  const blocks = sessions.map((session, n) =>
    [`- ${cite(session, session.updated_at)}`, ...(n < IN_DETAIL ? detailsOf(session) : [])].join('\n'),
  );
  return { ...noteOn('digest', subject, sessions, blocks, BUDGET.digest), marks };
}

/** The last turn that changed something says more than a closing "thanks". */
function detailsOf({ exchanges }: Outline): string[] {
  const last = exchanges.findLast(({ files }) => files.length > 0) ?? exchanges.findLast(({ answer }) => answer);
  const { asked = null, answer = null } = last ?? exchanges.at(-1) ?? {};
  const files = [...new Set(exchanges.flatMap((exchange) => exchange.files))];
  return exchangeLines({ asked, answer, files }, { asked: 120, answer: 220, files: 130 });
}

/** Silent unless an earlier session changed the file. That one merely read it tells nothing. */
export async function fileNote({ archive, redact }: ProjectHistory, path: string, slot: string): Promise<Note> {
  const sessions = await archive.fileHistory(redact(path), { kind: 'edit', limit: FILE_SESSIONS });
  const subject = `Earlier changes to ${excerpt(lastSegment(path), 50)}`;
  const lines = sessions.map((session, n) => {
    const [asked] = session.asked;
    const reason = n === 0 && asked && !asked.startsWith(session.title ?? '\0') ? `: ${excerpt(asked, 150)}` : '';
    return `- ${cite(session, session.occurred_at)}${reason}`;
  });
  // The files that one session changed would all get the same note.
  const marks = sessions.slice(0, 1).flatMap(({ session_id }) => [`changes of ${session_id}`, slot]);
  return { ...noteOn('file', subject, sessions, lines, BUDGET.tool), marks };
}

/** There is a block for each session. */
function noteOn(
  kind: NoteKind,
  subject: string,
  sessions: readonly { readonly session_id: string }[],
  blocks: readonly string[],
  budget: number,
): Note {
  const shown = fitting(subject, blocks, budget);
  return {
    kind,
    text: frame(subject, shown, budget),
    cites: sessions.slice(0, shown.length).map(({ session_id }) => session_id),
  };
}
