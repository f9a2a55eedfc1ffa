import { isMadeEdit } from '../pipeline/outcome.js';
import { wasCapped } from '../pipeline/text/capped-field.js';
import type { TranscriptEntry } from '../query/sessions/results.js';
import { withoutOfferedPatches } from '../sources/decoders/offered-patches.js';
import { localMinute } from './format.js';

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
  edit: 'Edit',
  tool: 'Tool',
  compaction: 'Context compacted',
  failure: 'Failure',
  proposal: 'Proposed',
};
const CHANGES: Readonly<Record<string, string>> = { create: 'Created', delete: 'Deleted', rename: 'Moved to' };
const PROPOSED: Readonly<Record<string, string>> = { create: 'new file', delete: 'to delete' };

/** `file view`, for `file_view`. */
export function kindName(kind: string): string {
  return kind.replace('_', ' ');
}

export function changeName(change: string | null): string {
  return CHANGES[change ?? ''] ?? 'Edited';
}

export function lineCounts({
  lines_added,
  lines_removed,
}: Pick<TranscriptEntry, `lines_${'added' | 'removed'}`>): string {
  return lines_added || lines_removed ? `+${lines_added ?? 0} -${lines_removed ?? 0}` : '';
}

/** How a command ended. */
export type Ending = Pick<TranscriptEntry, 'status' | 'exit_code' | 'outcome'>;

/** In a word or two: `exit 2`, `failed`, `refused`. */
export function shortEnding({ status, exit_code, outcome }: Ending): string {
  if (outcome === 'failed') return exit_code ? `exit ${exit_code}` : 'failed';
  // An earlier release stored both as failures.
  if (outcome === 'unknown' && status === 'failed') return 'refused or stopped';
  return exit_code === null || outcome === 'unknown' ? (status ?? 'no outcome') : `exit ${exit_code}`;
}

/** `shortEnding` for the end of the command's line, with what the log leaves in doubt. */
export function commandEnding(ending: Ending): string {
  const { status, exit_code, outcome } = ending;
  const short = shortEnding(ending);
  if (short === 'failed' && status !== 'failed')
    return `→ failed by its output, ${exit_code === null ? 'no exit code' : 'though the line exits 0'}`;
  if (short.startsWith('refused')) return `→ ${short}`;
  if (exit_code === null) return `→ ${status === 'running' ? 'still running' : (status ?? 'ended')}, no exit code`;
  if (outcome === 'unknown') return `→ ${short}, exit ${exit_code}`;
  return `→ ${short === 'failed' ? 'failed, though with exit 0' : short}`;
}

/** An entry's text as a transcript shows it. The patches in an answer are entries of their own. */
export function shownText({ kind, text }: Pick<TranscriptEntry, 'kind' | 'text'>): string | null {
  return kind === 'answer' && text ? withoutOfferedPatches(text) : text;
}

interface EntryLabel {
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
    kind === 'prompt' && entry.time_is_exact && occurred_at && localMinute(occurred_at),
    kind === 'proposal' && PROPOSED[tool ?? ''],
    (kind !== 'edit' || isMadeEdit(entry)) && lineCounts(entry),
    !(summary && subject?.endsWith(summary)) && summary,
    unusual && status,
    subagent && `sub-agent ${subagent}`,
    entry.generated && 'written by the tool',
    entry.truncated && ([entry.text, entry.output, entry.diff].some(wasCapped) ? 'cut to 1 MiB' : 'part was cut'),
    entry.removed_at_source && 'removed at the source',
  ];
  return {
    name: isMadeEdit(entry) ? changeName(tool) : entry.by_person ? 'You ran' : NAMES[kind],
    subject,
    notes: notes.flatMap((note) => note || []),
  };
}
