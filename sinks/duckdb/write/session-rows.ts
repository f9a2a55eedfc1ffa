import type { Layout, PlacedEntry } from '../../../pipeline/merge/layout.js';
import { type Entry, type Revision, type Session, splitSessionId, type Usage } from '../../../pipeline/model.js';
import type { Cell } from './row-chunk.js';

/** A row of `_etl.sessions`. What depends on other sessions is settled when all are stored. */
export function sessionCells(
  sessionNo: number,
  { id, facts, entries }: Session,
  layout: Layout,
  runId: string,
): Cell[] {
  const { source, nativeId } = splitSessionId(id);
  return [
    sessionNo,
    id,
    source,
    nativeId,
    layout.title,
    layout.opening,
    layout.project.dir,
    layout.project.name,
    facts.ide?.value ?? null,
    facts.agent?.value ?? null,
    facts.agentSessionId?.value ?? null,
    facts.twin?.value ?? null,
    layout.model,
    layout.startedAt,
    layout.updatedAt,
    layout.entryCount,
    JSON.stringify(facts),
    false,
    runId,
    facts.gitBranch?.value ?? null,
    layout.forkedFrom,
    layout.project.root,
    entries.some(({ standIn }) => standIn),
  ];
}

/** A row of `_etl.steps`. */
export function stepCells(sessionNo: number, { entry, place, seq, turn, occurredAt, path }: PlacedEntry): Cell[] {
  const { usage, revision } = entry;
  return [
    sessionNo,
    entry.key,
    entry.alias,
    place,
    seq,
    turn,
    occurredAt,
    entry.time,
    entry.kind,
    entry.text,
    entry.output,
    entry.summary,
    entry.status,
    entry.exitCode,
    entry.tool,
    path,
    entry.path,
    entry.diff,
    entry.linesAdded,
    entry.linesRemoved,
    entry.subagent,
    entry.generated,
    entry.truncated,
    usage?.model ?? null,
    usage?.inputTokens ?? null,
    usage?.outputTokens ?? null,
    usage?.cacheReadTokens ?? null,
    usage?.cacheWriteTokens ?? null,
    usage?.costUsd ?? null,
    revision.time,
    revision.ordinal,
    revision.reader,
    revision.size,
    entry.suppliers.join(' '),
    entry.diffFit,
    usage?.estimatedCostUsd ?? null,
    entry.origin,
    entry.inherited,
    entry.copyOf,
    entry.doneBy,
    entry.branch,
    entry.byPerson,
    entry.standIn,
    entry.verdict,
    entry.error,
    usage?.cacheWrite1hTokens ?? null,
    usage?.speed ?? null,
    usage?.seller ?? null,
    usage?.calls ?? null,
  ];
}

/** Selects a `StoredStep` from `_etl.steps`. */
export const STORED_STEP_COLUMNS = `
  session_no, place, entry_id AS key, alias, logged_ms AS time, kind, text, output, summary, status, exit_code AS exitCode,
  tool, logged_path AS path, diff, diff_fit AS diffFit, lines_added AS linesAdded, lines_removed AS linesRemoved, subagent,
  generated, truncated, model, input_tokens AS inputTokens, output_tokens AS outputTokens, cost_usd AS costUsd,
  cache_read_tokens AS cacheReadTokens, cache_write_tokens AS cacheWriteTokens, estimated_cost_usd AS estimatedCostUsd,
  revision_ms AS revisedAt, revision_ordinal AS ordinal, revision_reader AS reader, revision_size AS size, suppliers,
  printf('%016x', origin) AS origin, inherited, copy_of AS copyOf, done_by AS doneBy, branch, by_person AS byPerson,
  stand_in AS standIn, verdict, error, cache_write_1h_tokens AS cacheWrite1hTokens, speed, seller, summed_calls AS calls`;

/** An entry with its parts laid flat, and where it belongs. */
export interface StoredStep extends Omit<Entry, 'usage' | 'revision' | 'suppliers'>, Usage, Omit<Revision, 'time'> {
  readonly session_no: number;
  readonly place: number;
  readonly revisedAt: Revision['time'];
  readonly suppliers: string;
}

export function entryOf(row: StoredStep): Entry {
  return {
    key: row.key,
    alias: row.alias,
    time: row.time,
    kind: row.kind,
    text: row.text,
    output: row.output,
    summary: row.summary,
    status: row.status,
    exitCode: row.exitCode,
    tool: row.tool,
    path: row.path,
    diff: row.diff,
    diffFit: row.diffFit,
    linesAdded: row.linesAdded,
    linesRemoved: row.linesRemoved,
    subagent: row.subagent,
    generated: row.generated,
    truncated: row.truncated,
    usage: row.kind === 'usage' ? usageOf(row) : null,
    revision: { time: row.revisedAt, ordinal: row.ordinal, reader: row.reader, size: row.size },
    suppliers: row.suppliers === '' ? [] : row.suppliers.split(' '),
    origin: row.origin,
    inherited: row.inherited,
    copyOf: row.copyOf,
    doneBy: row.doneBy,
    branch: row.branch,
    byPerson: row.byPerson,
    standIn: row.standIn,
    verdict: row.verdict,
    error: row.error,
  };
}

function usageOf(row: StoredStep): Usage {
  const { model, speed, seller, calls, costUsd, estimatedCostUsd } = row;
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, cacheWrite1hTokens } = row;
  const tokens = { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, cacheWrite1hTokens };
  return { model, speed, seller, calls, ...tokens, costUsd, estimatedCostUsd };
}
