import stripAnsi from 'strip-ansi';
import { hashOf } from '../hash.js';
import type { Draft, Session } from '../model.js';
import { withoutHookContext } from '../text/hook-context.js';
import { type Said, showsButtons, whoSaid } from '../text/speakers.js';

/** Kinds whose text can follow hook context: prompts, results, and the notes that stand for a file tool's result. */
const HOOKED_KINDS: ReadonlySet<Draft['kind']> = new Set(['prompt', 'result', 'file_view', 'edit']);
/** A model can put this before its answer. It may be streamed in pieces, so no reader can be sure to see it whole. */
const ANSWER_MARKER = /^\s*<!-- ANSWER -->\s*/;

/**
 * Removes what nobody said: hook context, a host's wrappers and notices, colour codes and the answer marker.
 * It precedes redaction, because a colour code can sit inside a secret.
 */
export function strip(session: Session<Draft>): Session<Draft> {
  const entries: Draft[] = [];
  const repeats = [...(session.repeats ?? [])];
  let hasButtons = false;
  for (const logged of session.entries) {
    const entry = stripEntry(logged);
    if ((entry.kind !== 'prompt' && entry.kind !== 'reply') || !entry.text?.trim()) {
      entries.push(entry);
      continue;
    }
    hasButtons ||= showsButtons(entry.text);
    const said = whoSaid(entry.text, hasButtons);
    const parts = bySpeaker(entry, said);
    // An earlier release archived the notice as a prompt.
    if (parts.length === 0) repeats.push(entry.key);
    else entries.push(...parts, ...fileList(entry, said.attached));
  }
  return { ...session, entries, repeats };
}

/** A message as one entry for each who speaks in it. The first keeps its key and its kind, and so starts the turn. */
function bySpeaker(entry: Draft, { typed, written, isPlan }: Said): Draft[] {
  if (written === '') return typed === '' ? [] : [typed === entry.text ? entry : { ...entry, text: typed }];
  const generated = { ...entry, text: written, generated: true };
  if (typed === '') return [generated];
  if (isPlan) return [generated, { ...beside(entry), kind: 'reply', text: typed, generated: false }];
  if (entry.generated) return [entry];
  return [
    { ...entry, text: typed },
    { ...beside(entry), kind: 'attachment', text: written, summary: 'sent with the prompt', generated: true },
  ];
}

/** The log has the paths of the files, and not what they held. */
function fileList(entry: Draft, paths: readonly string[]): Draft[] {
  if (paths.length === 0) return [];
  return [{ ...beside(entry, 'files'), kind: 'attachment', text: paths.join('\n'), summary: 'files' }];
}

/** A further entry of the same step. Its names follow from the first's, so that merges and copies treat both alike. */
function beside(entry: Draft, place = 'beside'): Draft {
  const { key, alias, origin } = entry;
  const second = (name: string): string => hashOf(name, place).slice(0, name.length);
  return { ...entry, key: second(key), alias: alias && second(alias), origin: origin && second(origin) };
}

function stripEntry(entry: Draft): Draft {
  let { text, output } = entry;
  if (text !== null && HOOKED_KINDS.has(entry.kind)) text = withoutHookContext(text);
  if (text !== null && (entry.kind === 'result' || entry.kind === 'answer')) text = text.replace(ANSWER_MARKER, '');
  if (output !== null) output = withoutHookContext(stripAnsi(output));
  return text === entry.text && output === entry.output ? entry : { ...entry, text, output };
}
