import type { RestrictedArchive } from '../../library/archive/internal-archive.js';
import { commandEnding, shownText } from '../../library/display/entry-label.js';
import { NotFoundError } from '../../pipeline/errors.js';
import type { FilterOptions } from '../../query/filter-options.js';
import type { TranscriptEntry } from '../../query/sessions/results.js';
import { clip } from '../frame.js';
import type { Answer } from './pages.js';
import { origin } from './results.js';

const ENTRIES_AT_ONCE = 50;
const BULK_BYTES = 1000;
const OUTPUT_END_CHARACTERS = 300;

/** A session as a transcript, from its start or from the entry that `id` names. Messages are whole; the rest is cut. */
export async function show(archive: RestrictedArchive, id: string, filter: FilterOptions): Promise<Answer> {
  const first = await archive.show(id, { ...filter, limit: ENTRIES_AT_ONCE });
  const { session } = first;
  // A chat may not know its project, and still repeat a session of one that is hidden.
  if (session.twin_id !== null) {
    await archive.show(session.twin_id, { project: filter.project, limit: 1 }).catch(() => {
      throw new NotFoundError(`No session has the id "${id}".`);
    });
  }
  async function* blocks(): AsyncIterable<string> {
    for (let page = first; ; ) {
      yield* page.entries.map(blockOf);
      if (page.next === null) return;
      page = await archive.show(session.session_id, { ...filter, from: page.next, limit: ENTRIES_AT_ONCE });
    }
  }
  return {
    subject: origin(session, session.started_at),
    blocks: blocks(),
    otherwise: 'The session has no such entry.',
  };
}

function blockOf(entry: TranscriptEntry): string {
  const { kind, output, tool, path, diff, status, exit_code, subagent } = entry;
  const text = shownText(entry);
  const isMessage = ['prompt', 'reply', 'answer', 'result', 'question', 'plan'].includes(kind);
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
