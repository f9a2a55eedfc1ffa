import { commandEnding, shownText } from '../../display/entry-label.js';
import { PROMPTS_ONLY } from '../../display/session-label.js';
import type { RestrictedArchive } from '../../library/archive/archive.js';
import { hasTraits } from '../../pipeline/kinds.js';
import type { FilterOptions } from '../../query/filter-options.js';
import type { TranscriptEntry, TranscriptSession } from '../../query/sessions/results.js';
import { clip } from '../frame.js';
import type { Answer } from './pages.js';
import { origin } from './results.js';

const BULK_BYTES = 1000;
const OUTPUT_END_CHARACTERS = 300;

/** A session as a transcript, from its start or from the entry that `id` names. Messages are whole; the rest is cut. */
export async function show(archive: RestrictedArchive, id: string, filter: FilterOptions): Promise<Answer> {
  const { session, entries } = await archive.streamTranscript(id, filter);
  async function* blocks(): AsyncIterable<string> {
    if (session.prompts_only) yield `[${PROMPTS_ONLY}]`;
    for await (const entry of entries) yield blockOf(entry);
  }
  return answerOf(session, blocks());
}

/** Where a session's work stands. A page breaks between its paragraphs where it can. */
export async function brief(archive: RestrictedArchive, id: string, filter: FilterOptions): Promise<Answer> {
  const { session, markdown } = await archive.brief(id, filter);
  return answerOf(session, markdown.trimEnd().split(/(?<=\n)\n/));
}

function answerOf(session: TranscriptSession, blocks: Answer['blocks']): Answer {
  return { subject: origin(session, session.started_at), blocks, otherwise: 'The session has no such entry.' };
}

function blockOf(entry: TranscriptEntry): string {
  const { kind, output, tool, path, diff, status, exit_code, subagent } = entry;
  const text = shownText(entry);
  const isMessage = hasTraits(kind, 'message') || kind === 'plan';
  const outcome =
    exit_code !== null || (kind === 'command' && (entry.outcome === 'failed') !== (status === 'failed'))
      ? commandEnding(entry)
      : status !== null && status !== 'completed' && `→ ${status}`;
  const label = `[${[kind, entry.by_person && 'by the user', subagent && `by ${subagent}`].filter(Boolean).join(' ')}]`;
  const head = [label, tool, path, text && (isMessage ? text : clip(text, BULK_BYTES)), outcome];
  const bulk = [output && endsOf(output.trim()), diff && clip(diff.trimEnd(), BULK_BYTES)];
  return [head.filter(Boolean).join(' '), ...bulk.filter(Boolean)].join('\n');
}

/** A compiler names the cause first, and a test runner last. */
function endsOf(output: string): string {
  if (output.length <= 3 * OUTPUT_END_CHARACTERS) return output;
  return `${output.slice(0, OUTPUT_END_CHARACTERS)}\n…\n${output.slice(-OUTPUT_END_CHARACTERS)}`.toWellFormed();
}
