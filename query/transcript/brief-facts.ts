import { IS_MADE_EDIT } from '../../pipeline/outcome.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { type CheckState, readCheckStates } from '../commands/check-states.js';
import { readRequests } from '../sessions/prompts.js';
import type { TranscriptEntry, TranscriptSession } from '../sessions/results.js';
import { EDIT_TOTALS, IS_ANSWER, IS_REQUEST } from '../sessions/session-steps.js';
import { isAgentsOwn } from './agents-files.js';
import type { Selection } from './selection.js';

/** Where a session's work stands: the facts of a brief. */
export interface BriefFacts {
  readonly session: TranscriptSession;
  /** The first prompt, and the latest others. */
  readonly asked: Listed<BriefPrompt>;
  /** The most changed first. */
  readonly files: Listed<BriefFile>;
  /** The latest first. */
  readonly commits: Listed<BriefCommit>;
  /** Checks whose last run passed, the latest first. */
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

export interface BriefPrompt extends BriefMessage {
  /** What the agent had asked, if the prompt is a bare reply such as "yes" or "1". */
  readonly question: string | null;
}

export interface BriefFile {
  readonly path: string;
  /** `create`, `modify`, `rename` or `delete`, for the session as a whole. */
  readonly change: string;
  readonly lines_added: number;
  readonly lines_removed: number;
}

export interface BriefCommit {
  readonly commit: string;
  readonly subject: string;
}

export interface LastRun extends CheckState {
  /** A file was changed afterwards, so the command might now end otherwise. */
  readonly before_last_edit: boolean;
}

const MOST = { prompts: 8, files: 40, commits: 10, passed: 8, failing: 5 };
const TEXT_CHARACTERS = 20_000;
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
  const shown = prompts.toSpliced(1, prompts.length - MOST.prompts);
  const questions = await questionsBefore(db, selection, shown.slice(1));
  const asked: BriefPrompt[] = [];
  for (const seq of shown) asked.push({ ...(await said(seq)), question: questions.get(seq) ?? null });
  const { answer, failure } = places;
  return {
    session,
    asked: { items: asked, total: prompts.length },
    files: await changedFiles(db, selection),
    commits: await commitsMade(db, selection),
    ...(await lastRuns(db, selection, places.edit ?? -1)),
    answer: answer === null ? null : await said(answer),
    failure: failure !== null && failure > (answer ?? -1) ? await said(failure) : null,
  };
}

/** By the `seq` of each of these prompts that is a bare reply. */
async function questionsBefore(
  db: Database,
  { steps, parameters }: Selection,
  seqs: readonly number[],
): Promise<Map<number, string | undefined>> {
  if (seqs.length === 0) return new Map();
  const prompts = await db.rows<Record<'session_no' | 'seq' | 'turn', number>>(
    `SELECT session_no, seq, turn FROM ${steps} AND seq IN (${seqs.join()})`,
    parameters,
  );
  const turns = prompts.map(({ turn }) => turn);
  const requestOf = await readRequests(db, new Map(prompts.map(({ session_no }) => [session_no, turns])));
  return new Map(prompts.map(({ session_no, seq, turn }) => [seq, requestOf(session_no, turn).reply?.question]));
}

async function changedFiles(db: Database, { steps, parameters }: Selection): Promise<BriefFacts['files']> {
  const files = await db.rows<BriefFile>(
    `SELECT path,
       CASE WHEN arg_max(tool, seq) = 'delete' THEN 'delete'
         WHEN arg_min(tool, seq) IN ('create', 'rename') THEN arg_min(tool, seq) ELSE 'modify' END AS change,
       ${EDIT_TOTALS}
     FROM ${steps} AND ${EDITED} GROUP BY path
     ORDER BY coalesce(sum(lines_added + lines_removed), 0) DESC, path`,
    parameters,
  );
  const changed = files.filter(({ path }) => !isAgentsOwn(path));
  return { items: changed.slice(0, MOST.files), total: changed.length };
}

async function commitsMade(db: Database, { session, steps, parameters }: Selection): Promise<BriefFacts['commits']> {
  const items = await db.rows<BriefCommit>(
    `SELECT "commit", subject FROM commits
     WHERE session_id = $briefed AND seq IN (SELECT seq FROM ${steps} AND kind = 'command') ORDER BY seq DESC, "commit"`,
    { ...parameters, briefed: session.session_id },
  );
  // An amended or rebased commit is printed again, with its subject and another hash.
  const latest = items.filter(({ subject }, at) => items.findIndex((other) => other.subject === subject) === at);
  return { items: latest.slice(0, MOST.commits), total: latest.length };
}

async function lastRuns(
  db: Database,
  { steps, parameters }: Selection,
  lastEdit: number,
): Promise<Pick<BriefFacts, 'passed' | 'failing'>> {
  const states = await readCheckStates(db, steps, parameters);
  const listed = (outcome: LastRun['outcome'], most: number): Listed<LastRun> => {
    const runs = states.filter((run) => run.outcome === outcome);
    const items = runs.slice(0, most).map((run) => ({ ...run, before_last_edit: run.seq < lastEdit }));
    return { items, total: runs.length };
  };
  return { passed: listed('passed', MOST.passed), failing: listed('failed', MOST.failing) };
}
