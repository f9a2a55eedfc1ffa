import { hasTraitsSql } from '../../pipeline/kinds.js';
import { IS_MADE_EDIT } from '../../pipeline/outcome.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { parseFilter } from '../filter.js';
import { fullPath } from '../sessions/file-match.js';
import type { SessionLabel, TranscriptEntry, TranscriptSession } from '../sessions/results.js';
import { LABEL_COLUMNS } from '../sessions/session-label.js';
import { EDIT_TOTALS, TOUCHED_FILE } from '../sessions/session-steps.js';
import type { Cost, EditTotals, PricesDate, Totals } from '../stats/results.js';
import { USAGE_COLUMNS } from '../stats/stats.js';
import { readOutline } from '../transcript/outline.js';
import type { OutlinePrompt } from '../transcript/results.js';
import { selectEntries } from '../transcript/selection.js';
import { inTaskOrder, TASK_CALL, type TaskCall } from './task-order.js';

/** An entry without its text. */
export interface MappedEntry extends Pick<TranscriptEntry, 'entry_id' | 'seq' | 'turn' | 'kind' | 'subagent'> {
  readonly failed: boolean;
  readonly refused: boolean;
  /** A plan that the person was asked about, and agreed to. */
  readonly approved: boolean;
  /** The file of a proposal, or of an edit that was made. */
  readonly path: string | null;
}

export interface ChangedFile extends EditTotals {
  readonly path: string;
  /** Names the file across sessions. */
  readonly full_path: string;
}

export interface SessionCommit extends Pick<TranscriptEntry, 'entry_id' | 'seq' | 'git_branch'> {
  /** As git printed it. */
  readonly commit: string;
  readonly subject: string;
}

export interface RelatedSession extends SessionLabel {
  /** `agent` did the work of this chat, and `chat` handed its work to this session. */
  readonly relation: 'parent' | 'fork' | 'agent' | 'chat';
}

type SessionUsage = Cost &
  Pick<Totals, 'calls' | 'input_tokens' | 'output_tokens' | 'cache_read_tokens' | 'cache_write_tokens'>;

/** Enough of a session to lay it out and move about in it, before any entry is fetched. */
export interface SessionMap extends PricesDate {
  readonly session: TranscriptSession;
  readonly usage: SessionUsage;
  /** In the order of the page, where a sub-agent's work follows its task. */
  readonly places: readonly MappedEntry[];
  readonly outline: readonly OutlinePrompt[];
  readonly files: readonly ChangedFile[];
  readonly commits: readonly SessionCommit[];
  readonly related: readonly RelatedSession[];
}

/** The steps of the session `$id`. */
const SESSION_STEPS = '_etl.own_steps WHERE session_no = (SELECT session_no FROM _etl.sessions WHERE session_id = $id)';

/** Claude Code's plans are its to-do lists, and those that it put to the person. One that they declined has a status. */
const IS_APPROVED = "kind = 'plan' AND $source = 'claude' AND status IS NULL AND NOT starts_with(text, '- [')";

/** `name` is anything that `show` takes. */
export async function mapSession(db: Database, name: string): Promise<SessionMap> {
  const selection = await selectEntries(db, { id: name, from: 0 }, parseFilter(), Number.POSITIVE_INFINITY);
  const { session, prompts: outline } = await readOutline(db, selection);
  const id = session.session_id;
  const places = await db.rows<MappedEntry>(
    `SELECT entry_id, seq, turn, kind, subagent, outcome = 'failed' AS failed,
       status IS NOT DISTINCT FROM 'refused' AS refused, coalesce(${IS_APPROVED}, false) AS approved,
       CASE WHEN ${hasTraitsSql('diff')} AND ${TOUCHED_FILE} THEN path END AS path
     FROM ${selection.steps} ORDER BY seq`,
    { source: session.source },
  );
  const calls = places.some(({ subagent }) => subagent !== null)
    ? await db.rows<TaskCall>(`SELECT ${TASK_CALL.columns} FROM ${selection.steps} AND ${TASK_CALL.condition}`)
    : [];
  const commits = await db.rows<SessionCommit>(
    'SELECT entry_id, seq, "commit", subject, git_branch FROM commits WHERE session_id = $id ORDER BY seq, subject',
    { id },
  );
  const usage = await db.row<SessionUsage>(`SELECT ${USAGE_COLUMNS} FROM ${SESSION_STEPS}`, { id });
  const files = await db.rows<Omit<ChangedFile, 'full_path'>>(
    `SELECT path, ${EDIT_TOTALS}
     FROM ${selection.steps} AND ${IS_MADE_EDIT} AND path IS NOT NULL GROUP BY path ORDER BY path`,
  );
  const related = await db.rows<RelatedSession>(
    `SELECT ${LABEL_COLUMNS}, CASE WHEN session_id = parent THEN 'parent' WHEN forked_from = $id THEN 'fork'
         WHEN session_id = twin THEN 'agent' WHEN twin_id = $id THEN 'chat' END AS relation
     FROM _etl.sessions, (SELECT forked_from AS parent, twin_id AS twin FROM _etl.sessions WHERE session_id = $id)
     WHERE relation IS NOT NULL AND entry_count > 0 ORDER BY started_at, session_id`,
    { id },
  );
  return {
    session,
    usage,
    ...(session.prices_date && { prices_date: session.prices_date }),
    places: inTaskOrder(places, calls),
    outline,
    files: files.map((file) => ({ ...file, full_path: fullPath(file.path, { dir: session.project_dir }) })),
    commits,
    related,
  };
}
