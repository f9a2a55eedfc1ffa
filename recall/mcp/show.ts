import { NotFoundError } from '../../pipeline/errors.js';
import type { Filter } from '../../query/filter.js';
import type { TranscriptEntry } from '../../query/sessions/results.js';
import { resolveSessionId } from '../../query/sessions/session-id.js';
import { readTranscript } from '../../query/sessions/transcript.js';
import type { Database } from '../../sinks/duckdb/engine.js';
import { clip } from '../frame.js';
import type { Answer } from './pages.js';
import { origin } from './results.js';

const ENTRIES_AT_ONCE = 50;
const BULK_BYTES = 1000;
const OUTPUT_END_CHARACTERS = 300;

/** A session as a transcript, from its start or from the entry that `id` names. Messages are whole; the rest is cut. */
export async function show(db: Database, id: string, filter: Filter): Promise<Answer> {
  const first = await readTranscript(db, { id }, filter, ENTRIES_AT_ONCE);
  const { session } = first;
  // A chat may not know its project, and still repeat a session of one that is hidden.
  if (session.twin_id !== null) {
    await resolveSessionId(db, session.twin_id, filter).catch(() => {
      throw new NotFoundError(`No session has the id "${id}".`);
    });
  }
  async function* blocks(): AsyncIterable<string> {
    for (let page = first; ; ) {
      yield* page.entries.map(blockOf);
      if (page.next === null) return;
      page = await readTranscript(db, { id: session.session_id, from: page.next }, filter, ENTRIES_AT_ONCE);
    }
  }
  return { subject: origin(session, session.started_at), blocks: blocks(), otherwise: 'The session is empty.' };
}

function blockOf({ kind, text, output, tool, path, diff, status, exit_code, subagent }: TranscriptEntry): string {
  const isMessage = ['prompt', 'reply', 'answer', 'result', 'question', 'plan'].includes(kind);
  const outcome =
    exit_code !== null ? `→ exit ${exit_code}` : status !== null && status !== 'completed' && `→ ${status}`;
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
