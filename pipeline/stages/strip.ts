import stripAnsi from 'strip-ansi';
import type { Draft, Session } from '../model.js';
import { withoutHookContext } from '../text/hook-context.js';

/** Kinds whose text can follow hook context: prompts, results, and the notes that stand for a file tool's result. */
const HOOKED_KINDS: ReadonlySet<Draft['kind']> = new Set(['prompt', 'result', 'file_view', 'edit']);
/** A model can put this before its answer. It may be streamed in pieces, so no reader can be sure to see it whole. */
const ANSWER_MARKER = /^\s*<!-- ANSWER -->\s*/;

/**
 * Removes what nobody said: hook context, colour codes and the answer marker.
 * It precedes redaction, because a colour code can sit inside a secret.
 */
export function strip(session: Session<Draft>): Session<Draft> {
  return { ...session, entries: session.entries.map(stripEntry) };
}

function stripEntry(entry: Draft): Draft {
  let { text, output } = entry;
  if (text !== null && HOOKED_KINDS.has(entry.kind)) text = withoutHookContext(text);
  if (text !== null && (entry.kind === 'result' || entry.kind === 'answer')) text = text.replace(ANSWER_MARKER, '');
  if (output !== null) output = withoutHookContext(stripAnsi(output));
  return text === entry.text && output === entry.output ? entry : { ...entry, text, output };
}
