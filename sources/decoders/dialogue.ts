import type { Item } from '../../pipeline/model.js';
import { joined, listOf, nonBlankOf } from '../io/fields.js';

/** What the person answered: a text, or the list of what they chose. */
export function replyItem(question: unknown, answer: unknown): Item {
  return { kind: 'reply', text: joined(answer, ...listOf(answer)), summary: nonBlankOf(question) };
}

/** The `summary` of a compaction, such as `auto, at 160000 tokens`. */
export function compactionCause(trigger: unknown, tokens: unknown): string | null {
  return [nonBlankOf(trigger), typeof tokens === 'number' && `at ${tokens} tokens`].filter(Boolean).join(', ') || null;
}
