import type { Layout, PlacedEntry } from '../../../pipeline/merge/layout.js';
import { type Entry, type Session, splitSessionId } from '../../../pipeline/model.js';
import type { Cell } from './row-chunk.js';

/** A row of `_etl.sessions`. What depends on other sessions is settled when all are stored. */
export function sessionCells(sessionNo: number, { id, facts }: Session, layout: Layout, runId: string): Cell[] {
  const { source, nativeId } = splitSessionId(id);
  return [
    sessionNo,
    id,
    source,
    nativeId,
    facts.title?.value ?? null,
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
  ];
}

/** The columns of `_etl.steps` that an entry is rebuilt from. */
export const STORED_STEP_COLUMNS = `
  session_no, place, entry_id, alias, logged_ms, kind, text, output, summary, status, exit_code, tool, logged_path, diff,
  lines_added, lines_removed, subagent, generated, truncated, model, input_tokens, output_tokens, cache_read_tokens,
  cache_write_tokens, cost_usd, revision_ms, revision_ordinal, revision_reader, revision_size, suppliers, diff_fit,
  estimated_cost_usd, printf('%016x', origin) AS origin, inherited, copy_of, done_by`;

export interface StoredStep
  extends Pick<
    Entry,
    | 'alias'
    | 'kind'
    | 'text'
    | 'output'
    | 'summary'
    | 'status'
    | 'tool'
    | 'diff'
    | 'subagent'
    | 'generated'
    | 'truncated'
    | 'origin'
    | 'inherited'
  > {
  readonly session_no: number;
  readonly place: number;
  readonly entry_id: string;
  readonly logged_ms: number | null;
  readonly exit_code: number | null;
  readonly logged_path: string | null;
  readonly lines_added: number | null;
  readonly lines_removed: number | null;
  readonly model: string | null;
  readonly input_tokens: number | null;
  readonly output_tokens: number | null;
  readonly cache_read_tokens: number | null;
  readonly cache_write_tokens: number | null;
  readonly cost_usd: number | null;
  readonly revision_ms: number | null;
  readonly revision_ordinal: number;
  readonly revision_reader: number;
  readonly revision_size: number;
  readonly suppliers: string;
  readonly diff_fit: Entry['diffFit'];
  readonly estimated_cost_usd: number | null;
  readonly copy_of: string | null;
  readonly done_by: string | null;
}

export function entryOf(row: StoredStep): Entry {
  return {
    key: row.entry_id,
    alias: row.alias,
    time: row.logged_ms,
    kind: row.kind,
    text: row.text,
    output: row.output,
    summary: row.summary,
    status: row.status,
    exitCode: row.exit_code,
    tool: row.tool,
    path: row.logged_path,
    diff: row.diff,
    diffFit: row.diff_fit,
    linesAdded: row.lines_added,
    linesRemoved: row.lines_removed,
    subagent: row.subagent,
    generated: row.generated,
    truncated: row.truncated,
    usage:
      row.kind === 'usage'
        ? {
            model: row.model,
            inputTokens: row.input_tokens,
            outputTokens: row.output_tokens,
            cacheReadTokens: row.cache_read_tokens,
            cacheWriteTokens: row.cache_write_tokens,
            costUsd: row.cost_usd,
            estimatedCostUsd: row.estimated_cost_usd,
          }
        : null,
    revision: {
      time: row.revision_ms,
      ordinal: row.revision_ordinal,
      reader: row.revision_reader,
      size: row.revision_size,
    },
    suppliers: row.suppliers === '' ? [] : row.suppliers.split(' '),
    origin: row.origin,
    inherited: row.inherited,
    copyOf: row.copy_of,
    doneBy: row.done_by,
  };
}
