import { openReader } from '../../library/archive/reader.js';
import { groupBy } from '../../pipeline/lists.js';
import { fullPath } from '../../query/sessions/file-match.js';
import type { EndedCommand } from '../../sources/hook-events.js';

export interface PastStep {
  readonly seq: number;
  readonly turn: number;
  readonly kind: 'prompt' | 'command' | 'edit' | 'file_view';
  readonly text: string | null;
  readonly path: string | null;
  readonly subagent: string | null;
  readonly status: EndedCommand['status'];
  readonly exitCode: number | null;
  readonly outcome: string | null;
  /** Only a failed command has these two. */
  readonly output: string | null;
  readonly error: string | null;
}

export interface PastSession {
  readonly id: string;
  readonly folder: string;
  readonly root: string;
  /** Epoch milliseconds. */
  readonly began: number;
  readonly ended: number;
  readonly steps: readonly PastStep[];
}

export interface History {
  /** Those with a project, a time and a step at which a hook is called, earliest first. */
  readonly sessions: readonly PastSession[];
  /** The sessions that had not ended by this time, which no hook could have seen whole. */
  unfinishedAt(time: number): string[];
}

export async function readHistory(path: string): Promise<History> {
  const { db, close } = await openReader(path);
  try {
    const all = await db.rows<Omit<PastSession, 'steps'> & { session_no: number; hidden: boolean }>(
      `SELECT session_no, session_id AS id, project_dir AS folder, coalesce(project_root, project_dir) AS root, hidden,
         epoch_ms(started_at) AS began, epoch_ms(updated_at) AS ended
       FROM _etl.sessions ORDER BY began, id`,
    );
    const steps = await db.rows<PastStep & { session_no: number }>(
      `SELECT session_no, seq, turn, kind, path, subagent, status, exit_code AS exitCode, outcome, error,
         CASE WHEN kind IN ('prompt', 'command') THEN text END AS text,
         CASE WHEN kind = 'command' AND outcome = 'failed' THEN output END AS output
       FROM _etl.own_steps
       WHERE kind IN ('command', 'edit', 'file_view') OR (kind = 'prompt' AND subagent IS NULL)
       ORDER BY session_no, seq`,
    );
    const stepsOf = groupBy(steps, ({ session_no }) => session_no);
    return {
      sessions: all
        .filter(({ hidden, folder, began, session_no }) => !hidden && folder && began && stepsOf.has(session_no))
        .map((session) => ({ ...session, steps: stepsOf.get(session.session_no) ?? [] })),
      unfinishedAt: (time) => all.filter(({ ended }) => !ended || ended >= time).map(({ id }) => id),
    };
  } finally {
    close();
  }
}

export function fileOf({ path }: PastStep, { folder }: PastSession): string | null {
  return path === null ? null : fullPath(path, { dir: folder });
}
