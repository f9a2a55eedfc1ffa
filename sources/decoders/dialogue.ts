import type { Item } from '../../pipeline/model.js';
import { lastSegment } from '../../pipeline/paths/logged-paths.js';
import { joined, listOf, nonBlankOf, textOf } from '../io/fields.js';

/** What the person answered: a text, or the list of what they chose. */
export function replyItem(question: unknown, answer: unknown): Item {
  return { kind: 'reply', text: joined(answer, ...listOf(answer)), summary: nonBlankOf(question) };
}

/** What the person attached to a prompt. Unless the log names it, it goes by its file's name. */
export function attachmentItem(path: string | null, text: unknown, name: unknown = path && lastSegment(path)): Item {
  return { kind: 'attachment', text: textOf(text), path, summary: nonBlankOf(name) };
}

/** An error that stopped the agent. */
export function failureItem(text: string | null, code: unknown = null): Item {
  return { kind: 'failure', status: 'failed', text, tool: nonBlankOf(code) };
}

/** The `summary` of a compaction, such as `auto, at 160000 tokens`. */
export function compactionCause(trigger: unknown, tokens: unknown): string | null {
  return [nonBlankOf(trigger), typeof tokens === 'number' && `at ${tokens} tokens`].filter(Boolean).join(', ') || null;
}
