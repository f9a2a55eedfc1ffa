import { hasTraitsSql, kindsWith } from '../../pipeline/kinds.js';
import { groupBy } from '../../pipeline/lists.js';
import { IS_MADE_EDIT } from '../../pipeline/outcome.js';
import { slashed } from '../../pipeline/paths/logged-paths.js';
import { amongSessions } from '../../sinks/duckdb/among-sessions.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { type Filter, filterSql } from '../filter.js';
import { blameFile } from '../sessions/blame.js';
import { fullPath, linesNamed } from '../sessions/file-match.js';
import { readAsked } from '../sessions/prompts.js';
import type { FileHistory, SessionLabel, TranscriptEntry } from '../sessions/results.js';
import { labelOf } from '../sessions/session-label.js';
import { EDIT_TOTALS, TOUCHED_FILE } from '../sessions/session-steps.js';
import { ENTRY_COLUMNS } from '../transcript/entries.js';
import type { ChangedFile } from './session-map.js';

export interface EditedFile extends ChangedFile {
  readonly project: string | null;
  /** The project's folder, if another file of the list has the same project and path. */
  readonly checkout: string | null;
  readonly sessions: number;
  readonly updated_at: string | null;
}

/** A file outside a session's project is stored in full, and is one file whichever projects' sessions changed it. */
const WHOLE_PATH = String.raw`replace(CASE WHEN regexp_matches(path, '^([A-Za-z]:)?[\\/]') THEN path
  ELSE concat_ws('/', coalesce(project_root, project), path) END, '\', '/')`;

/** Files whose path holds each of the words, with the one that was changed last first. `FILE:42` finds its file. */
export async function editedFiles(db: Database, words: string, filter: Filter, limit: number): Promise<EditedFile[]> {
  const { session, time, parameters } = await filterSql(db, filter);
  const rows = await db.rows<Omit<EditedFile, 'full_path'> & { dir: string | null }>(
    `WITH files AS (
       SELECT unnest(arg_min({path: path, project: project, dir: project_root}, (length(path), project_root))),
         ${EDIT_TOTALS}, count(DISTINCT session_no) AS sessions, max(occurred_at) AS updated_at
       FROM (SELECT *, ${WHOLE_PATH} AS whole FROM _etl.shown_steps)
       WHERE ${IS_MADE_EDIT} AND path IS NOT NULL AND ${session} AND ${time}
       GROUP BY whole HAVING list_bool_and([contains(lower(whole), lower(word)) FOR word IN $words])
     )
     SELECT *, CASE WHEN count(*) OVER (PARTITION BY project, path) > 1 THEN dir END AS checkout
     FROM files ORDER BY updated_at DESC, path, dir LIMIT $limit`,
    { ...parameters, words: (linesNamed(words)?.path ?? slashed(words.trim())).split(/\s+/), limit },
  );
  return rows.map(({ dir, ...file }) => ({ ...file, full_path: fullPath(file.path, { dir }) }));
}

/** What one prompt led to in a file. */
export interface FileChange extends SessionLabel {
  /** The start of the prompt. */
  readonly asked: string | null;
  /** In order. */
  readonly edits: readonly [TranscriptEntry, ...TranscriptEntry[]];
}

export interface FileChanges {
  /** Latest first. */
  readonly changes: readonly FileChange[];
  /** More sessions changed the file than the limit let through. */
  readonly more: boolean;
}

/** The changes of the latest `limit` sessions that changed the file, or offered to. */
export async function fileChanges(db: Database, path: string, filter: Filter, limit: number): Promise<FileChanges> {
  const found = await blameFile(db, path, { ...filter, kinds: kindsWith('diff') }, limit + 1);
  const histories = new Map(found.slice(0, limit).map((history) => [history.session_id, history]));
  if (histories.size === 0) return { changes: [], more: false };
  const sessions = await db.rows<{ session_id: string; session_no: number }>(
    'SELECT session_id, session_no FROM _etl.sessions WHERE list_contains($ids, session_id) ORDER BY session_id',
    { ids: [...histories.keys()] },
  );
  const sessionNos = sessions.map(({ session_no }) => session_no);
  const { time, parameters } = await filterSql(db, filter);
  const edits = await db.rows<TranscriptEntry & { session_no: number }>(
    `SELECT session_no, ${ENTRY_COLUMNS} FROM _etl.own_steps
     WHERE ${amongSessions(sessionNos)} AND ${hasTraitsSql('diff')} AND ${TOUCHED_FILE}
       AND list_contains($paths, path) AND ${time}
     ORDER BY seq`,
    { ...parameters, paths: [...new Set(found.flatMap(({ paths }) => paths))] },
  );
  const askedIn = await readAsked(db, sessionNos, Number.MAX_SAFE_INTEGER);
  const changes = sessions.flatMap(({ session_id, session_no: own }): FileChange[] => {
    const history = histories.get(session_id) as FileHistory;
    const ownEdits = edits.flatMap(({ session_no, ...edit }) =>
      session_no === own && history.paths.includes(edit.path ?? '') ? edit : [],
    );
    return [...groupBy(ownEdits, ({ turn }) => turn)]
      .reverse()
      .map(([turn, edits]) => ({ ...labelOf(history), asked: askedIn(own, turn) ?? null, edits }));
  });
  const timeOf = ({ edits: [first] }: FileChange): string => first.occurred_at ?? '';
  return { changes: changes.sort((a, b) => timeOf(b).localeCompare(timeOf(a))), more: found.length > limit };
}
