import type { Draft, Entry, Session } from '../model.js';
import type { Reading, Stage } from '../ports.js';
import type { Redactor } from '../secrets/redactor.js';
import { mapText } from '../text-fields.js';
import { eachSession } from './each-session.js';

/** It follows the fold, since a secret can span chunks, and precedes the diff and the cap, which could cut one. */
export function redact(redactor: Redactor): Stage<Reading, Reading> {
  return eachSession((session: Session<Draft>) => redactSession(session, redactor));
}

/** Redacts a session that was just read, or one that was archived under other rules. */
export function redactSession<Row extends Entry>(session: Session<Row>, redactor: Redactor): Session<Row> {
  const clean = (text: string, field: string): string => {
    const redacted = redactor.redact(text);
    // A diff's marks would keep a rule from matching at the start of a line.
    return field === 'diff' ? redacted.replace(/(?<=^[-+ ]).+/gm, (line) => redactor.redact(line)) : redacted;
  };
  return {
    id: session.id,
    facts: mapText(session.facts, clean),
    entries: session.entries.map((entry) => mapText(entry, clean)),
  };
}
