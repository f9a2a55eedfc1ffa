import { ENTRY_KINDS, hasTraitsSql } from '../../../pipeline/kinds.js';
import { sentenceList } from '../../../pipeline/lists.js';
import { IS_MADE_EDIT, OUTCOME_SQL } from '../../../pipeline/outcome.js';
import { SOURCE_NAMES, SOURCES } from '../../../sources/registry.js';
import type { Source } from '../../../sources/source.js';
import { sqlString } from '../engine.js';
import { commitLinesOf } from './commit-lines.js';

/** A public column: its name, what it means, and its SQL where that is more than its name. */
type Column = readonly [name: string, comment: string, expression?: string];

export interface View {
  readonly name: string;
  readonly comment: string;
  readonly columns: readonly Column[];
  /** What follows FROM. */
  readonly from: string;
}

function sourcesWith(fact: keyof Source['records']): string {
  return SOURCES.flatMap(({ name, records }) => (records[fact] ? name : [])).join(', ');
}

const SESSION_ID: Column = ['session_id', 'The source, a colon, and the id in its own store'];
const SOURCE: Column = ['source', `The store that it came from: ${SOURCE_NAMES.join(', ')}`];
const PROJECT: Column = ['project', 'The last segment of project_root'];
const TURN: Column = ['turn', 'The number of the prompt that led here, from 1; 0 before the first prompt'];
const OCCURRED_AT: Column = ['occurred_at', 'When the step began'];
const SUBAGENT: Column = ['subagent', 'The sub-agent that took the step; NULL for the main agent'];
const STATUS: Column = ['status', 'running, completed, failed, refused, or the word of the log in lower case'];
const EXIT_CODE: Column = ['exit_code', 'NULL where the log has none'];
const PATH: Column = ['path', 'Relative to the project folder when the file is inside it, else as logged'];
const DIFF: Column = ['diff', 'Unified diff: the changed lines with their context'];
const LINES_ADDED: Column = ['lines_added', 'Lines that the edit added'];
const LINES_REMOVED: Column = ['lines_removed', 'Lines that the edit removed'];
const GENERATED: Column = ['generated', 'True for a prompt that the tool wrote for the person'];

const GIT_BRANCH: Column = ['git_branch', 'The branch at that step, where the log has it', 'branch'];
const OUTCOME: Column = [
  'outcome',
  'Of a command: passed, failed or unknown. A check that states its failure has failed, whatever its exit code',
];
const ERROR: Column = ['error', 'For a failed command, the line of its output that best names the cause'];
const BY_PERSON: Column = ['by_person', 'True for a command that the person ran, such as one after !'];

const COMMON: readonly Column[] = [
  ['entry_id', 'Names the entry for ever'],
  SESSION_ID,
  SOURCE,
  PROJECT,
  ['seq', 'Order in the session, from 0. A later run can renumber it'],
  TURN,
  OCCURRED_AT,
  ['time_is_exact', 'False where the store has no time, and one was made up from the start of the session'],
];

/** Views over the private tables. */
export const STORED_VIEWS: readonly View[] = [
  {
    name: 'sessions',
    comment: "A row per agent's session or IDE chat",
    from: '_etl.shown_sessions',
    columns: [
      SESSION_ID,
      SOURCE,
      ['native_id', 'The id in its own store'],
      ['title', 'The name in the store; NULL where it has none, or one that names no subject'],
      ['project_dir', 'The folder where the session ran'],
      PROJECT,
      ['ide', 'The product and version that held the chat'],
      ['agent', 'The agent that the chat was handed to'],
      ['agent_session_id', 'The id that the agent gave the session'],
      ['model', 'The model of the chat, or the one that was given the most tokens'],
      ['started_at', 'The time of the first entry'],
      ['updated_at', 'The time of the latest entry or change'],
      ['opening', 'The first words that say what the session is about, to stand in for a missing title'],
      ['git_branch', 'The branch that was checked out, where the store has it'],
      ['forked_from', 'The session_id of the session that this one was forked from'],
      ['project_root', 'The folder that stands for the project: project_dir, its main checkout, or its alias'],
      ['prompts_only', "True for a session that is known only from an agent's prompt history"],
    ],
  },
  {
    name: 'entries',
    comment: 'A row per step of a session',
    from: "_etl.shown_steps WHERE kind <> 'usage'",
    columns: [
      ...COMMON.map(
        ([name, comment]): Column => [name, comment, name === 'time_is_exact' ? 'logged_ms IS NOT NULL' : name],
      ),
      ['kind', sentenceList(ENTRY_KINDS, 'or')],
      ['text', 'What was said, the command line, or the input of a tool'],
      ['output', 'What a command or a tool gave back'],
      STATUS,
      EXIT_CODE,
      ['tool', 'The name of the tool; for an edit or a proposal: create, modify, rename or delete'],
      PATH,
      DIFF,
      SUBAGENT,
      GENERATED,
      ['truncated', 'True when the agent cut the output, or a field over 1 MiB was cut to its head and tail'],
      ['removed_at_source', 'True once no file that supplied the entry still holds it', "suppliers = ''"],
      ['summary', 'The short label that the store gave the step'],
      LINES_ADDED,
      LINES_REMOVED,
      GIT_BRANCH,
      [OUTCOME[0], OUTCOME[1], `CASE WHEN kind = 'command' THEN ${OUTCOME_SQL} END`],
      ERROR,
      BY_PERSON,
    ],
  },
  {
    name: 'usage',
    comment: `A row per model call. Recorded by ${sourcesWith('usage')}`,
    from: "_etl.shown_steps WHERE kind = 'usage'",
    columns: [
      SESSION_ID,
      SOURCE,
      PROJECT,
      TURN,
      SUBAGENT,
      ['occurred_at', 'When the call was logged'],
      ['model', 'The model that was called'],
      ['input_tokens', 'Tokens sent, without those of the cache'],
      ['output_tokens', 'Tokens received'],
      ['cache_read_tokens', 'Tokens read from the cache'],
      ['cache_write_tokens', 'Tokens written to the cache'],
      ['cost_usd', `The cost that was logged, in US dollars. Logged by ${sourcesWith('cost')}`],
      [
        'estimated_cost_usd',
        'cost_usd where the log has one; else an estimate, list prices times tokens; NULL for an unknown model',
        'coalesce(cost_usd, estimated_cost_usd)',
      ],
      GIT_BRANCH,
      ['cache_write_1h_tokens', 'The part of cache_write_tokens that went to a one-hour cache'],
      ['summed_calls', 'How many calls the row sums up; NULL where the log does not say', 'nullif(summed_calls, 0)'],
    ],
  },
  {
    name: 'runs',
    comment: 'A row per run, import or forget that changed the archive',
    from: '_etl.runs',
    columns: [
      ['run_id', 'A UUID'],
      ['started_at', 'When it began'],
      ['finished_at', 'When it had loaded everything'],
      ['command', 'run, import or forget'],
      ['units_read', 'Logs, session folders and other units that were opened'],
      ['bytes_read', 'Their size'],
      ['sessions_added', 'Sessions that were new'],
      ['sessions_changed', 'Archived sessions that changed'],
      ['sessions_erased', 'Sessions that were forgotten'],
      ['entries_added', 'Entries that were new'],
      ['entries_changed', 'Archived entries that changed'],
      ['ignored', 'Records that hold no history, or are of an unknown kind'],
      ['damaged', 'Lines, records and files that could not be read'],
    ],
  },
  {
    name: 'problems',
    comment: 'Damaged input. A row goes once its file reads clean',
    from: '_etl.problems',
    columns: [
      ['path', 'The file'],
      ['line', 'The first line with this problem'],
      ['code', 'The kind of damage'],
      ['detail', 'What was wrong. Never the content'],
      ['occurrences', 'How often the file has this problem'],
    ],
  },
];

/** Views over `entries`, which fit an archive and an export alike. */
export const ENTRY_VIEWS: readonly View[] = [
  {
    name: 'messages',
    comment: 'What the person and the assistant said',
    from: `entries WHERE ${hasTraitsSql('message')}`,
    columns: [
      ...COMMON,
      ['role', 'user or assistant', `CASE WHEN ${hasTraitsSql('message', 'person')} THEN 'user' ELSE 'assistant' END`],
      ['text', 'The message'],
      GENERATED,
    ],
  },
  {
    name: 'commands',
    comment: 'Commands that an agent or the person ran',
    from: "entries WHERE kind = 'command'",
    columns: [
      ...COMMON,
      ['command', 'The command line', 'text'],
      STATUS,
      EXIT_CODE,
      ['output', 'What it printed, without colour codes'],
      OUTCOME,
      ERROR,
      BY_PERSON,
    ],
  },
  {
    name: 'edits',
    comment: 'A row per file that a step changed. An edit that failed or was refused is only in entries',
    from: `entries WHERE ${IS_MADE_EDIT}`,
    columns: [...COMMON, PATH, DIFF, LINES_ADDED, LINES_REMOVED],
  },
  {
    name: 'proposed_edits',
    comment: 'A row per patch that an answer offered. Nothing records whether it was applied',
    from: "entries WHERE kind = 'proposal'",
    columns: [...COMMON, PATH, DIFF, LINES_ADDED, LINES_REMOVED],
  },
  {
    name: 'file_views',
    comment: 'A row per file that a step read',
    from: "entries WHERE kind = 'file_view'",
    columns: [...COMMON, PATH],
  },
  {
    name: 'commits',
    comment: "A row per commit that an agent's command made and printed",
    from: commitLinesOf('entries'),
    columns: [
      ...COMMON,
      ['commit', 'The hash as git printed it, which is mostly its start', 'hash'],
      ['git_branch', 'The branch that git named, or else that of the step', 'coalesce(printed_branch, git_branch)'],
      ['subject', 'The first line of its message'],
    ],
  },
];

export const PUBLIC_VIEWS = [...STORED_VIEWS, ...ENTRY_VIEWS];

export function selectList({ columns }: View): string {
  return columns
    .map(([name, , expression = name]) => (expression === name ? name : `${expression} AS ${name}`))
    .join(', ');
}

export function viewsSql(): string {
  return PUBLIC_VIEWS.map(
    (view) => `CREATE OR REPLACE VIEW ${view.name} AS SELECT ${selectList(view)} FROM ${view.from};`,
  ).join('\n');
}

export function commentsSql(): string {
  return PUBLIC_VIEWS.flatMap((view) => [
    `COMMENT ON VIEW ${view.name} IS ${sqlString(view.comment)};`,
    ...view.columns.map(([name, comment]) => `COMMENT ON COLUMN ${view.name}.${name} IS ${sqlString(comment)};`),
  ]).join('\n');
}
