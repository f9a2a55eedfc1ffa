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

/** An entry without its text. */
export interface MappedEntry extends Pick<TranscriptEntry, 'entry_id' | 'seq' | 'turn' | 'kind'> {
  readonly failed: boolean;
  /** The file of a proposal, or of an edit that was made. */
  readonly path: string | null;
}

export interface ChangedFile extends EditTotals {
  readonly path: string;
  /** Names the file across sessions. */
  readonly full_path: string;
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
  readonly places: readonly MappedEntry[];
  readonly outline: readonly OutlinePrompt[];
  readonly files: readonly ChangedFile[];
  readonly related: readonly RelatedSession[];
}

/** The steps of the session `$id`. */
const SESSION_STEPS = '_etl.own_steps WHERE session_no = (SELECT session_no FROM _etl.sessions WHERE session_id = $id)';

/** `name` is anything that `show` takes. */
export async function mapSession(db: Database, name: string): Promise<SessionMap> {
  const selection = await selectEntries(db, { id: name, from: 0 }, parseFilter(), Number.POSITIVE_INFINITY);
  const { session, prompts: outline } = await readOutline(db, selection);
  const id = session.session_id;
  const places = await db.rows<MappedEntry>(
    `SELECT entry_id, seq, turn, kind, outcome = 'failed' AS failed,
       CASE WHEN ${hasTraitsSql('diff')} AND ${TOUCHED_FILE} THEN path END AS path
     FROM ${selection.steps} ORDER BY seq`,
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
    places,
    outline,
    files: files.map((file) => ({ ...file, full_path: fullPath(file.path, { dir: session.project_dir }) })),
    related,
  };
}

/** The `seq` of each entry that holds the text, in any field that a transcript shows. Case does not matter. */
export async function findInSession(db: Database, id: string, text: string): Promise<number[]> {
  const rows = await db.rows<{ seq: number }>(
    `SELECT seq FROM ${SESSION_STEPS} AND seq IS NOT NULL
       AND contains(lower(concat_ws(chr(10), text, output, diff, path, summary, CASE WHEN kind = 'tool' THEN tool END)), lower($text))
     ORDER BY seq`,
    { id, text },
  );
  return rows.map(({ seq }) => seq);
}
