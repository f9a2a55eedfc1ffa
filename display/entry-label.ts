import { outcomeOf } from '../pipeline/outcome.js';
import type { TranscriptEntry, TranscriptSession } from '../query/sessions/results.js';
import { withoutOfferedPatches } from '../sources/decoders/offered-patches.js';
import { costNotes, costText } from './cost.js';
import { counted, localTime } from './format.js';

// The words of a transcript, whatever its format. They hold stored text, which each format makes safe in its own way.

const NAMES: Readonly<Record<TranscriptEntry['kind'], string>> = {
  prompt: 'You',
  attachment: 'Attached',
  answer: 'Assistant',
  result: 'Result',
  thought: 'Thought',
  question: 'Question',
  reply: 'Your reply',
  plan: 'Plan',
  command: 'Ran',
  file_view: 'Read',
  edit: 'Edited',
  tool: 'Tool',
  compaction: 'Context compacted',
  failure: 'Failure',
  proposal: 'Proposed',
};
const CHANGES: Readonly<Record<string, string>> = { create: 'Created', delete: 'Deleted', rename: 'Moved to' };
const PROPOSED: Readonly<Record<string, string>> = { create: 'new file', delete: 'to delete' };

export function changeName(change: string | null): string {
  return CHANGES[change ?? ''] ?? NAMES.edit;
}

export function lineCounts({
  lines_added,
  lines_removed,
}: Pick<TranscriptEntry, `lines_${'added' | 'removed'}`>): string {
  return lines_added || lines_removed ? `+${lines_added ?? 0} -${lines_removed ?? 0}` : '';
}

export function commandEnding(exitCode: number | null, status: string | null): string {
  if (exitCode === 0 && outcomeOf({ status, exitCode }) === 'failed') return '→ failed, though with exit 0';
  if (exitCode !== null) return `→ exit ${exitCode}`;
  return `→ ${status === 'running' ? 'still running' : (status ?? 'ended')}, no exit code`;
}

/** An entry's text as a transcript shows it. The patches in an answer are entries of their own. */
export function shownText({ kind, text }: Pick<TranscriptEntry, 'kind' | 'text'>): string | null {
  return kind === 'answer' && text ? withoutOfferedPatches(text) : text;
}

export interface EntryLabel {
  readonly name: string;
  /** The file or the tool. */
  readonly subject: string | null;
  readonly notes: readonly string[];
}

export function entryLabel(entry: TranscriptEntry): EntryLabel {
  const { kind, tool, path, summary, status, subagent, occurred_at } = entry;
  const subject =
    kind === 'tool' && tool && path ? `${tool} ${path}` : (path ?? (kind === 'attachment' ? summary : tool));
  const unusual = status !== 'completed' && kind !== 'command' && kind !== 'failure';
  const notes = [
    kind === 'prompt' && entry.time_is_exact && occurred_at && localTime(occurred_at).slice(0, 16),
    kind === 'proposal' && PROPOSED[tool ?? ''],
    lineCounts(entry),
    !(summary && subject?.endsWith(summary)) && summary,
    unusual && status,
    subagent && `sub-agent ${subagent}`,
    entry.generated && 'written by the tool',
    entry.truncated && 'cut to 1 MiB',
    entry.removed_at_source && 'removed at the source',
  ];
  return {
    name: kind === 'edit' ? changeName(tool) : NAMES[kind],
    subject,
    notes: notes.flatMap((note) => note || []),
  };
}

/** What to say under a session's title. */
export function sessionFacts(session: TranscriptSession): string[] {
  const { session_id, project_dir, project, ide, agent, model, started_at, entry_count, twin_id } = session;
  const { git_branch, forked_from } = session;
  const place = [project_dir ?? project, git_branch && `branch ${git_branch}`];
  const facts = [started_at && localTime(started_at).slice(0, 16), ...place, ide, agent, model];
  const cost = session.estimated_cost_usd !== null && costText(session);
  return [
    session_id,
    [...facts, counted(entry_count, 'entry', 'entries'), cost].filter(Boolean).join(' · '),
    ...(cost ? costNotes([session], session) : []),
    ...(forked_from ? [`Forked from ${forked_from}`] : []),
    ...(twin_id ? [`This is the IDE's copy. The agent's own session is ${twin_id}`] : []),
  ];
}
