import { commandEnding, shownText } from '../../display/entry-label.js';
import type { RestrictedArchive } from '../../library/archive/archive.js';
import { NotFoundError } from '../../pipeline/errors.js';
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
  await refuseHiddenTwin(archive, id, session, filter);
  async function* blocks(): AsyncIterable<string> {
    for await (const entry of entries) yield blockOf(entry);
  }
  return {
    subject: origin(session, session.started_at),
    blocks: blocks(),
    otherwise: 'The session has no such entry.',
  };
}

/** Where a session's work stands. A page breaks between its paragraphs where it can. */
export async function brief(archive: RestrictedArchive, id: string, filter: FilterOptions): Promise<Answer> {
  const { session, markdown } = await archive.brief(id, filter);
  await refuseHiddenTwin(archive, id, session, filter);
  return {
    subject: origin(session, session.started_at),
    blocks: markdown.trimEnd().split(/(?<=\n)\n/),
    otherwise: 'The session has no such entry.',
  };
}

/** A chat may not know its project, and still repeat a session of one that is hidden. */
async function refuseHiddenTwin(
  archive: RestrictedArchive,
  id: string,
  { twin_id }: TranscriptSession,
  { project }: FilterOptions,
): Promise<void> {
  if (twin_id === null) return;
  await archive.show(twin_id, { project, limit: 1 }).catch(() => {
    throw new NotFoundError(`No session has the id "${id}".`);
  });
}

function blockOf(entry: TranscriptEntry): string {
  const { kind, output, tool, path, diff, status, exit_code, subagent } = entry;
  const text = shownText(entry);
  const isMessage = hasTraits(kind, 'message') || kind === 'plan';
  const outcome =
    exit_code !== null ? commandEnding(exit_code, status) : status !== null && status !== 'completed' && `→ ${status}`;
  const label = `[${[kind, subagent && `by ${subagent}`].filter(Boolean).join(' ')}]`;
  const head = [label, tool, path, text && (isMessage ? text : clip(text, BULK_BYTES)), outcome];
  const bulk = [output && endsOf(output.trim()), diff && clip(diff.trimEnd(), BULK_BYTES)];
  return [head.filter(Boolean).join(' '), ...bulk.filter(Boolean)].join('\n');
}

/** A compiler names the cause first, and a test runner last. */
function endsOf(output: string): string {
  if (output.length <= 3 * OUTPUT_END_CHARACTERS) return output;
  return `${output.slice(0, OUTPUT_END_CHARACTERS)}\n…\n${output.slice(-OUTPUT_END_CHARACTERS)}`.toWellFormed();
}
