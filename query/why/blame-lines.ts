import { messageOf, systemCode, UserError } from '../../pipeline/errors.js';
import { lastSegment } from '../../pipeline/paths/logged-paths.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { blameTypedPath, FILE_WORK } from '../sessions/blame.js';
import { linesNamed } from '../sessions/file-match.js';
import { summaryOf } from '../sessions/prompts.js';
import type { BlameResult, FileHistory } from '../sessions/results.js';
import { labelOf } from '../sessions/session-label.js';
import { TOUCHED_FILE } from '../sessions/session-steps.js';
import type { Whereabouts } from './folder.js';
import type { WhySession } from './results.js';
import { findWhy } from './why.js';

type FileWork = Pick<
  FileHistory,
  'paths' | 'edits' | 'lines_added' | 'lines_removed' | 'proposals' | 'reads' | 'changes'
>;

/** For `FILE:LINE`, the sessions that wrote the line. For any other path, or a line that cannot be read, those of the file. */
export async function blamePathOrLines(where: Whereabouts, typed: string, limit: number): Promise<BlameResult> {
  const { db, filter } = where;
  const lines = linesNamed(typed);
  if (!lines) return blameTypedPath(db, typed, filter, limit);
  const found = await findWhy(where, typed, limit).catch((error: unknown) => {
    if (error instanceof UserError || systemCode(error)) return messageOf(error);
    throw error;
  });
  if (typeof found === 'string') {
    return { ...(await blameTypedPath(db, lines.path, filter, limit)), line_ignored: found };
  }
  const sessions: FileHistory[] = [];
  for (const session of found.sessions) sessions.push(...(await historyOf(db, session, lines.path)));
  return { path: typed, sessions };
}

async function historyOf(db: Database, session: WhySession, path: string): Promise<FileHistory[]> {
  const [first] = session.turns;
  if (!first) return [];
  const names = [path, ...session.turns.flatMap(({ paths }) => paths)].map(lastSegment);
  const work = await db.row<FileWork>(
    `SELECT ${FILE_WORK} FROM _etl.own_steps JOIN _etl.sessions USING (session_no)
     WHERE session_id = $id AND ${TOUCHED_FILE} AND list_contains($names, parse_filename(path, 'both_slash'))`,
    { id: session.session_id, names },
  );
  const { entry_id, seq, occurred_at } = first;
  const known = { paths: work.paths ?? [path], changes: work.changes ?? [], evidence: session.evidence };
  return [{ ...labelOf(session), ...work, ...known, entry_id, seq, occurred_at, ...summaryOf(session.turns) }];
}
