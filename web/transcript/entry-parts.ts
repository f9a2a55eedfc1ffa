// Which words an entry shows, and where. The components draw these, and Find counts its matches in them.
import { entryLabel, shownText } from '../../display/entry-label.js';
import { type EntryKind, hasTraits, kindsWith } from '../../pipeline/kinds.js';
import { type Refusal, refusalIn } from '../../pipeline/refusals.js';
import { safeLine } from '../../pipeline/text/safe-text.js';
import { planIn } from '../../pipeline/text/speakers.js';
import type { TranscriptEntry } from '../../query/sessions/results.js';

/** These are always shown whole. Any other kind is a step: one line that unfolds. */
export const MESSAGE_KINDS: readonly EntryKind[] = [...kindsWith('message'), 'plan', 'failure'];

export const APPROVED_PLAN = 'Plan you approved';

export interface Body {
  /** `typed` is a person's text, and `plain` a program's. */
  readonly form: 'markdown' | 'typed' | 'command' | 'plain';
  readonly text: string;
}

export interface EntryParts {
  readonly name: string;
  /** The name is the log's word, such as a tool's, and not ours. */
  readonly isNamedByLog: boolean;
  /** The file, or a text that is short enough for the line. */
  readonly subject: string | null;
  /** What the log says that the step is for. */
  readonly summary: string | null;
  readonly notes: readonly string[];
  readonly body: Body | null;
}

/** A text of this length fits a step's line in all but the narrowest window, where the line wraps. */
const FITTING_CHARACTERS = 48;

const REFUSERS: Readonly<Record<Refusal['cause'], string | null>> = {
  declined: 'you declined it',
  barred: 'it was not let through',
  stopped: null,
};

export function partsOf(entry: TranscriptEntry): EntryParts {
  // These have marks of their own.
  const bare = { ...entry, subagent: null, status: null, truncated: false, lines_added: null, lines_removed: null };
  const plan = entry.kind === 'prompt' && entry.generated ? planIn(entry.text ?? '') : null;
  const label = entryLabel({ ...bare, generated: entry.generated && plan === null });
  const summary = label.notes.find((note) => note === entry.summary) ?? null;
  const shared = {
    isNamedByLog: false,
    summary: summary && safeLine(summary),
    notes: [...label.notes.filter((note) => note !== summary), ...refuser(entry)],
    subject: label.subject && safeLine(label.subject),
  };
  if (plan !== null) return { ...shared, name: APPROVED_PLAN, body: { form: 'markdown', text: plan } };

  const { kind, path, status } = entry;
  const text = shownText(entry) || null;
  if (MESSAGE_KINDS.includes(kind)) {
    const form = hasTraits(kind, 'prose') ? 'markdown' : 'typed';
    return { ...shared, name: label.name, body: text === null ? null : { form, text } };
  }
  const tool = kind === 'tool' && path === null ? shared.subject : null;
  const file = tool === null ? shared.subject : null;
  const form = kind === 'command' ? kind : kind === 'tool' || kind === 'attachment' ? 'plain' : 'markdown';
  const fits = text === null || (!file && text.length <= FITTING_CHARACTERS && !text.includes('\n'));
  const short = text && safeLine(form === 'markdown' ? text.replaceAll('**', '') : text);
  return {
    ...shared,
    name: tool ?? (kind === 'command' && status === 'refused' ? 'Not run' : entryLabel(entry).name),
    isNamedByLog: tool !== null,
    subject: file || (fits ? short : null),
    body: fits ? null : { form, text },
  };
}

function refuser({ status, output, text }: TranscriptEntry): string[] {
  const refusal = status === 'refused' ? refusalIn(output ?? text ?? '') : null;
  return [(refusal && REFUSERS[refusal.cause]) ?? []].flat();
}
