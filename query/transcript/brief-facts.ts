import { readCommandLine } from '../../pipeline/commands/command-line.js';
import type { Outcome } from '../../pipeline/model.js';
import { IS_MADE_EDIT } from '../../pipeline/outcome.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import type { TranscriptEntry, TranscriptSession } from '../sessions/results.js';
import { EDIT_TOTALS, IS_ANSWER, IS_REQUEST } from '../sessions/session-steps.js';
import type { Selection } from './selection.js';

/** Where a session's work stands: the facts of a brief. */
export interface BriefFacts {
  readonly session: TranscriptSession;
  /** The first prompt, and the latest others. */
  readonly asked: Listed<BriefMessage>;
  /** The most changed first. */
  readonly files: Listed<BriefFile>;
  /** Commands whose last run passed, the latest first. Those that only look, such as `ls`, are in neither list. */
  readonly passed: Listed<LastRun>;
  readonly failing: Listed<LastRun>;
  /** The last answer or result. */
  readonly answer: BriefMessage | null;
  /** The agent's own failure, such as a rate limit, if no answer followed it. */
  readonly failure: BriefMessage | null;
}

/** The start of a list, and its whole length. */
export interface Listed<Item> {
  readonly items: readonly Item[];
  readonly total: number;
}

export type BriefMessage = Pick<TranscriptEntry, 'seq' | 'kind' | 'text'>;

export interface BriefFile {
  readonly path: string;
  /** `create`, `modify`, `rename` or `delete`, for the session as a whole. */
  readonly change: string;
  readonly lines_added: number;
  readonly lines_removed: number;
}

export interface LastRun extends Pick<TranscriptEntry, 'seq' | 'status' | 'exit_code' | 'outcome' | 'error'> {
  readonly command: string;
  /** A file was changed afterwards, so the command might now end otherwise. */
  readonly before_last_edit: boolean;
  /** Its exit code is that of a later part of the line, as in `npm test | tail`. */
  readonly masked: boolean;
}

const MOST = { prompts: 8, files: 40, passed: 8, failing: 5 };
const TEXT_CHARACTERS = 20_000;
const COMMAND_CHARACTERS = 2000;
const EDITED = `${IS_MADE_EDIT} AND path IS NOT NULL`;

export async function readBriefFacts(db: Database, selection: Selection): Promise<BriefFacts> {
  const { session, steps, parameters } = selection;
  const places = await db.row<Record<'answer' | 'failure' | 'edit', number | null> & { prompts: number[] | null }>(
    `SELECT list(seq ORDER BY seq) FILTER (${IS_REQUEST}) AS prompts,
       max(seq) FILTER (${IS_ANSWER} AND revision_size > 0 AND subagent IS NULL) AS answer,
       max(seq) FILTER (kind = 'failure' AND subagent IS NULL) AS failure, max(seq) FILTER (${EDITED}) AS edit
     FROM ${steps}`,
    parameters,
  );
  const said = (seq: number): Promise<BriefMessage> =>
    db.row<BriefMessage>(
      `SELECT seq, kind, left(text, ${TEXT_CHARACTERS}) AS text FROM ${steps} AND seq = ${seq}`,
      parameters,
    );
  const prompts = places.prompts ?? [];
  const asked: BriefMessage[] = [];
  for (const seq of prompts.toSpliced(1, prompts.length - MOST.prompts)) asked.push(await said(seq));
  const { answer, failure } = places;
  return {
    session,
    asked: { items: asked, total: prompts.length },
    files: await changedFiles(db, selection),
    ...(await lastRuns(db, selection, places.edit ?? -1)),
    answer: answer === null ? null : await said(answer),
    failure: failure !== null && failure > (answer ?? -1) ? await said(failure) : null,
  };
}

async function changedFiles(db: Database, { steps, parameters }: Selection): Promise<BriefFacts['files']> {
  const items = await db.rows<BriefFile & { total: number }>(
    `SELECT path, count(*) OVER () AS total,
       CASE WHEN arg_max(tool, seq) = 'delete' THEN 'delete'
         WHEN arg_min(tool, seq) IN ('create', 'rename') THEN arg_min(tool, seq) ELSE 'modify' END AS change,
       ${EDIT_TOTALS}
     FROM ${steps} AND ${EDITED} GROUP BY path
     ORDER BY coalesce(sum(lines_added + lines_removed), 0) DESC, path LIMIT ${MOST.files}`,
    parameters,
  );
  return { items, total: items[0]?.total ?? 0 };
}

async function lastRuns(
  db: Database,
  { steps, parameters }: Selection,
  lastEdit: number,
): Promise<Pick<BriefFacts, 'passed' | 'failing'>> {
  const lines = await db.rows<{ line: string; seq: number; outcome: Outcome }>(
    `SELECT left(text, ${COMMAND_CHARACTERS}) AS line, max(seq) AS seq, arg_max(outcome, seq) AS outcome
     FROM ${steps} AND kind = 'command' AND outcome <> 'unknown' AND text IS NOT NULL GROUP BY line ORDER BY 2 DESC`,
    parameters,
  );
  const latest = new Map<string, (typeof lines)[number] & { masked: boolean }>();
  for (const run of lines) {
    const { command, actions, masked } = readCommandLine(run.line);
    const later = latest.get(command);
    // A later run that passed only because of a pipe, such as `| tail`, does not cancel a failure.
    const decides = !later || (later.masked && later.outcome === 'passed' && !masked && run.outcome === 'failed');
    if (actions.length > 0 && decides) latest.set(command, { ...run, masked });
  }
  const listed = async (outcome: Outcome, most: number): Promise<Listed<LastRun>> => {
    const runs = [...latest.values()].filter((run) => run.outcome === outcome).sort((a, b) => b.seq - a.seq);
    const items: LastRun[] = [];
    for (const { line, seq, masked } of runs.slice(0, most)) {
      const ending = await db.row<Pick<TranscriptEntry, 'status' | 'exit_code' | 'outcome' | 'error'>>(
        `SELECT status, exit_code, outcome, error FROM ${steps} AND seq = ${seq}`,
        parameters,
      );
      items.push({ command: line, seq, ...ending, masked, before_last_edit: seq < lastEdit });
    }
    return { items, total: runs.length };
  };
  return { passed: await listed('passed', MOST.passed), failing: await listed('failed', MOST.failing) };
}
