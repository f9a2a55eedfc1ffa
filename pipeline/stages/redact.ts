import type { Draft, Entry, Facts, Session } from '../model.js';
import type { Reading, Stage } from '../ports.js';
import type { Redactor } from '../secrets/redactor.js';
import { eachSession } from './each-session.js';

/** Facts that are text. `twin` is left out: it is a session id, and must go on matching one. */
const TEXT_FACTS = ['title', 'projectDir', 'projectName', 'ide', 'agent', 'agentSessionId', 'model'] as const;

/** It follows the fold, since a secret can span chunks, and precedes the diff and the cap, which could cut one. */
export function redact(redactor: Redactor): Stage<Reading, Reading> {
  const redactDraft = (draft: Draft): Draft => {
    const { change } = draft;
    const entry = redactEntry(draft, redactor);
    if (!change) return entry;
    return {
      ...entry,
      change: { ...change, before: redactor.redact(change.before), after: redactor.redact(change.after) },
    };
  };
  return eachSession((session: Session<Draft>) => ({
    id: session.id,
    facts: redactFacts(session.facts, redactor),
    entries: session.entries.map(redactDraft),
  }));
}

/** Applies today's rules to a session that was archived under others. */
export function redactSession(session: Session, redactor: Redactor): Session {
  const entries = session.entries.map((stored) => {
    const entry = redactEntry(stored, redactor);
    // The file's lines are gone, and a diff's marks would keep a rule from matching at the start of a line.
    const diff = entry.diff?.replace(/(?<=^[-+ ]).+/gm, (line) => redactor.redact(line));
    return diff === undefined ? entry : { ...entry, diff };
  });
  return { id: session.id, facts: redactFacts(session.facts, redactor), entries };
}

function redactEntry<Row extends Entry>(entry: Row, redactor: Redactor): Row {
  const clean = (text: string | null): string | null => text && redactor.redact(text);
  return {
    ...entry,
    text: clean(entry.text),
    output: clean(entry.output),
    summary: clean(entry.summary),
    status: clean(entry.status),
    tool: clean(entry.tool),
    path: clean(entry.path),
    diff: clean(entry.diff),
    subagent: clean(entry.subagent),
    usage: entry.usage && { ...entry.usage, model: clean(entry.usage.model) },
  };
}

function redactFacts(facts: Facts, redactor: Redactor): Facts {
  const redacted = { ...facts };
  for (const name of TEXT_FACTS) {
    const claim = facts[name];
    if (claim) redacted[name] = { ...claim, value: redactor.redact(claim.value) };
  }
  return redacted;
}
