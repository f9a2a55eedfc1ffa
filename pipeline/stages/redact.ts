import type { Draft, Entry, FileChange, Session } from '../model.js';
import { type CallSecrets, secretsOfCalls } from '../secrets/calls.js';
import { withoutKeyExcerpts } from '../secrets/key-excerpts.js';
import type { Redactor } from '../secrets/redactor.js';
import { mapText } from '../text/text-fields.js';
import { unifiedDiff } from '../text/unified-diff.js';

type Row = Entry & Partial<Pick<Draft, 'change'>>;

/** For a session that was archived under other rules. */
export function redactSession<R extends Row>(session: Session<R>, redactor: Redactor): Session<R> {
  return redactFacts(redactEntries(session, redactor), redactor);
}

export function redactFacts<R extends Entry>(session: Session<R>, redactor: Redactor): Session<R> {
  return { ...session, facts: mapText(session.facts, redactor.redact) };
}

/** It follows the fold, since a secret can span chunks, and precedes the diff and the cap, which could cut one. */
export function redactEntries<R extends Row>(session: Session<R>, redactor: Redactor): Session<R> {
  // The file after one edit is mostly the file before the next, and such files are most of a session's text.
  const filesByLength = new Map<number, { file: string; redacted: string }>();
  const clean = (text: string, field: string): string => {
    if (field === 'diff') return redactor.redactDiff(text);
    if (field !== 'before' && field !== 'after') return redactor.redact(text);
    const seen = filesByLength.get(text.length);
    if (seen?.file === text) return seen.redacted;
    const redacted = redactor.redact(text);
    filesByLength.set(text.length, { file: text, redacted });
    return redacted;
  };
  const cleanerWith =
    (known: CallSecrets) =>
    (text: string, field: string): string =>
      field === 'text' || field === 'output' ? redactor.redactWith(text, known[field]) : clean(text, field);
  const calls = secretsOfCalls(session.entries);
  const entries = session.entries.map((entry): R => {
    const known = calls.get(entry);
    const redacted = withoutKeyExcerpts(mapText(entry, known ? cleanerWith(known) : clean));
    return keepsDiff(entry, redacted) ? redacted : { ...redacted, diffFit: 'loose' };
  });
  return { ...session, entries };
}

/**
 * Whether an edit still has the diff that it would have without redaction. A diff can change without gaining a marker:
 * one secret may have replaced another, or a key above the edit may have shrunk to one line.
 */
function keepsDiff(entry: Row, redacted: Row): boolean {
  if (!entry.change || !redacted.change || entry.change.binary) return entry.diff === redacted.diff;
  const diffOf = ({ before, after }: FileChange): string => unifiedDiff(before, after).diff;
  return entry.change === redacted.change || diffOf(entry.change) === diffOf(redacted.change);
}
