import type { RestrictedArchive } from '../../library/archive/internal-archive.js';
import type { Outline } from '../../query/sessions/exchanges.js';
import { cite, exchangeLines } from '../cite.js';
import { BUDGET, fitting, frame } from '../frame.js';
import type { Note } from './note.js';

const SESSIONS = 5;
const IN_DETAIL = 2;
const SUBJECT = 'Latest work in this project';

/** The latest sessions of the project, however old: the first few with what came of them, the rest by name. */
export async function digest(archive: RestrictedArchive, marks: readonly string[]): Promise<Note> {
  const sessions = await archive.outlines({ limit: SESSIONS });
  const blocks = sessions.map((session, n) =>
    [`- ${cite(session, session.updated_at)}`, ...(n < IN_DETAIL ? detailsOf(session) : [])].join('\n'),
  );
  return { text: frame(SUBJECT, fitting(SUBJECT, blocks, BUDGET.digest), BUDGET.digest), marks };
}

/** The last turn that changed something says more than a closing "thanks". */
function detailsOf({ exchanges }: Outline): string[] {
  const last = exchanges.findLast(({ files }) => files.length > 0) ?? exchanges.findLast(({ answer }) => answer);
  const { asked = null, answer = null } = last ?? exchanges.at(-1) ?? {};
  const files = [...new Set(exchanges.flatMap((exchange) => exchange.files))];
  return exchangeLines({ asked, answer, files }, { asked: 120, answer: 220, files: 130 });
}
