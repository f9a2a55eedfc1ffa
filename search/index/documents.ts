import { ENTRY_KINDS, type EntryKind, kindsWith } from '../../pipeline/kinds.js';
import type { Layout } from '../../pipeline/merge/layout.js';
import type { Entry } from '../../pipeline/model.js';
import { planIn } from '../../pipeline/text/speakers.js';

// A field says what a document is. Its lowest bit is `BULK`, and the other bits number the title and then the kinds.

/** Set in the field of text that a program printed, or that a file holds. */
export const BULK = 1;
export const TITLE = 0;
/** Every field is less than this. */
export const FIELDS = 2 * (ENTRY_KINDS.length + 1);

/** The field of an entry's own text. */
export function fieldOf(kind: EntryKind): number {
  return 2 * (ENTRY_KINDS.indexOf(kind) + 1);
}

/** The kind of entry that a field other than `TITLE` belongs to. */
export function kindOf(field: number): EntryKind {
  return ENTRY_KINDS[(field >> 1) - 1] as EntryKind;
}

/** One stretch of text to index. */
export interface Document {
  readonly text: string;
  readonly field: number;
  /** 1 if it says what the session is about: see `conversationOf`. */
  readonly inConversation: number;
  readonly seq: number;
  /** Epoch seconds, or 0. */
  readonly time: number;
}

/** A document of one indexing of one session. When the session changes, it is indexed under a new number. */
export interface NumberedDocument extends Document {
  readonly indexNo: number;
}

type Searchable = { readonly [Field in 'text' | 'summary' | 'tool' | 'path' | 'output' | 'diff']?: string | null };

/** Where an entry keeps the text that nobody wrote as a message: a file's content, a diff, or a program's output. */
export function bulkColumnOf(kind: string): 'text' | 'diff' | 'output' {
  if (kind === 'attachment') return 'text';
  return kind === 'edit' || kind === 'proposal' ? 'diff' : 'output';
}

/** An entry's own words, and what a program printed for it. Snippets are cut from the same two texts. */
export function searchableText(entry: Searchable & { readonly kind: string }): { own: string; bulk: string } {
  const { kind, text, summary, tool, path } = entry;
  const join = (...fields: (string | null | undefined)[]): string => fields.filter(Boolean).join('\n');
  return {
    own: kind === 'attachment' ? join(summary, path) : join(kind === 'tool' ? tool : null, path, text, summary),
    bulk: join(entry[bulkColumnOf(kind)]),
  };
}

export function documentsOf(title: string | undefined, { rows, startedAt }: Layout): Document[] {
  const documents: Document[] = [];
  if (title) documents.push({ text: title, field: TITLE, inConversation: 1, seq: 0, time: secondsOf(startedAt) });
  const conversation = conversationOf(rows);
  for (const { entry, seq, occurredAt, path } of rows) {
    if (seq === null || entry.kind === 'usage') continue;
    const { kind, text, summary, tool, output, diff } = entry;
    const { own, bulk } = searchableText({ kind, text, summary, tool, path, output, diff });
    const [field, time] = [fieldOf(kind), secondsOf(occurredAt)];
    if (own) documents.push({ text: own, field, inConversation: Number(conversation.has(entry)), seq, time });
    if (bulk) documents.push({ text: bulk, field: field | BULK, inConversation: 0, seq, time });
  }
  return documents;
}

const PERSON_KINDS = new Set<string>(kindsWith('person', 'message'));
const ANSWER_KINDS = new Set<string>(kindsWith('answer'));

/**
 * What the person typed, the plans, the last answer of each turn, and the names of the files that were edited. Earlier
 * answers only tell what the agent is about to do, and a program's prompts are much the same in every session.
 */
function conversationOf(rows: Layout['rows']): Set<Entry> {
  const said: Entry[] = [];
  const lastAnswers = new Map<number, Entry>();
  for (const { entry, seq, turn } of rows) {
    const { kind, text, generated, subagent } = entry;
    if (kind === 'edit') said.push(entry);
    else if (seq === null || subagent !== null || !text) continue;
    else if (ANSWER_KINDS.has(kind)) lastAnswers.set(turn, entry);
    else if (kind === 'plan' || (PERSON_KINDS.has(kind) && (!generated || planIn(text) !== null))) said.push(entry);
  }
  return new Set([...said, ...lastAnswers.values()]);
}

function secondsOf(time: number | null): number {
  return Math.min(Math.floor((time ?? 0) / 1000), 2 ** 32 - 1);
}
