import type { Item } from '../../pipeline/model.js';
import { fieldsOf, joined, listOf, nonBlankOf } from '../io/fields.js';

/** A plan from a to-do list of `{content, status}`, also spelt `{step, status}`. */
export function todoPlan(todos: unknown): Item {
  const lines = listOf(todos).flatMap((todo) => {
    const { content, step, status } = fieldsOf(todo);
    const text = nonBlankOf(content) ?? nonBlankOf(step);
    const state = status === 'in_progress' ? 'running' : nonBlankOf(status);
    return text === null ? [] : `- ${state === null ? '' : `[${state}] `}${text}`;
  });
  return { kind: 'plan', text: lines.join('\n') };
}

/** What an agent asked. Each of its `options` is a text or `{label, description}`. */
export function questionItem(question: unknown, options: unknown, status: string | null): Item {
  const choices = listOf(options).map((option) => {
    const { label, description } = fieldsOf(option);
    return joined(option, label, description)?.replace('\n', ': ');
  });
  return { kind: 'question', status, text: nonBlankOf(question), output: joined(...choices) };
}

/** What the person answered: a text, or the list of what they chose. */
export function replyItem(question: unknown, answer: unknown): Item {
  return { kind: 'reply', text: joined(answer, ...listOf(answer)), summary: nonBlankOf(question) };
}

/** The `summary` of a compaction, such as `auto, at 160000 tokens`. */
export function compactionCause(trigger: unknown, tokens: unknown): string | null {
  return [nonBlankOf(trigger), typeof tokens === 'number' && `at ${tokens} tokens`].filter(Boolean).join(', ') || null;
}
